// What every page needs: menus that close, busy forms, and a word when the server cannot be reached.

function closeMenus(except) {
  for (const menu of document.querySelectorAll(".menu[open]")) menu.open = menu === except;
}

document.addEventListener("click", (event) => closeMenus(event.target.closest(".menu")));
document.addEventListener("keydown", (event) => event.key === "Escape" && closeMenus());

document.addEventListener("htmx:afterRequest", ({ detail: { xhr } }) => {
  if (xhr.status) document.getElementById("offline").hidden = xhr.status < 500;
});
document.addEventListener("htmx:sendError", () => (document.getElementById("offline").hidden = false));

// A slow form looks busy until its answer arrives. A named button starts a download, which leaves the page as it is.
document.addEventListener("submit", ({ target, submitter, defaultPrevented }) => {
  if (!defaultPrevented && !submitter?.name) target.ariaBusy = "true";
});
addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = null)));

// A choice that reloads only a part of the page goes into the address too, so that Back and a reload keep it.
document.addEventListener("change", ({ target }) => {
  if (!target.matches("[data-in-address]")) return;
  const address = new URL(location);
  address.searchParams.set(target.name, target.value);
  history.replaceState(history.state, "", address);
});
