// Autocomplete for <input data-complete="URL">, as an ARIA combobox: arrows move, Enter takes, Escape closes.
// A title that was taken means exactly that article, until it is edited: the form sends it as [[Title]].

function autocomplete(input) {
  const list = document.getElementById(input.getAttribute("aria-controls"));
  const badge = input.parentElement.querySelector(".badge");
  let active = -1;
  let request;

  function highlight(position) {
    active = position;
    [...list.children].forEach((option, i) => option.setAttribute("aria-selected", i === active));
    if (active < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[active].id);
  }

  function optionFor(term, position) {
    const option = document.createElement("li");
    option.id = `${list.id}-${position}`;
    option.setAttribute("role", "option");
    const title = Object.assign(document.createElement("bdi"), { textContent: term.title });
    title.classList.toggle("wanted", !term.has_article);
    const note = Object.assign(document.createElement("small"), { textContent: term.note });
    option.append(title, note);
    return option;
  }

  function show(terms) {
    list.replaceChildren(...terms.map(optionFor));
    list.hidden = !terms.length;
    input.setAttribute("aria-expanded", !list.hidden);
    highlight(-1);
  }

  function close() {
    request?.abort();
    show([]);
  }

  function take(option) {
    input.value = option.firstChild.textContent;
    setPinned(true);
    close();
  }

  function setPinned(pinned) {
    badge.hidden = !pinned;
    if (pinned) input.setAttribute("aria-describedby", badge.id);
    else input.removeAttribute("aria-describedby");
  }

  async function search() {
    if (!input.value.trim()) return close();
    request?.abort();
    request = new AbortController();
    const url = new URL(input.dataset.complete, location);
    url.searchParams.set("q", input.value);
    try {
      const response = await fetch(url, { signal: request.signal });
      show((await response.json()).terms);
    } catch (error) {
      if (error.name !== "AbortError") show([]);
    }
  }

  const title = input.value.match(/^\[\[([^|[\]]+)\]\]$/)?.[1];
  if (title) input.value = title;
  setPinned(Boolean(title));
  input.form.addEventListener("formdata", ({ formData }) => badge.hidden || formData.set(input.name, `[[${input.value}]]`));
  input.addEventListener("input", () => setPinned(false));
  input.addEventListener("input", search);
  input.addEventListener("blur", close);
  input.addEventListener("keydown", (event) => {
    const count = list.children.length;
    if (event.isComposing) return;
    if (event.key === "ArrowDown") count ? highlight((active + 1) % count) : search();
    else if (event.key === "ArrowUp" && count) highlight(active > 0 ? active - 1 : count - 1);
    else if (event.key === "Enter" && active >= 0) take(list.children[active]);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  // On mousedown, because by the time of a click the input has lost focus and the list has closed.
  list.addEventListener("mousedown", (event) => {
    event.preventDefault();
    const option = event.target.closest("li");
    if (option) take(option);
  });
}

document.querySelectorAll("[data-complete]").forEach(autocomplete);
