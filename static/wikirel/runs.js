// Parts of a run's page change on their own, which leaves the links of the other parts out of date.
// So a link with data-sets changes just that one parameter of what is in view now.

function target(link) {
  const address = new URL(location);
  const form = document.querySelector("form[data-view]");
  for (const [name, value] of form ? new FormData(form) : []) address.searchParams.set(name, value);
  if (form) address.searchParams.delete("page");
  address.searchParams.set(link.dataset.sets, new URL(link.href).searchParams.get(link.dataset.sets));
  for (const [name, value] of [...address.searchParams]) if (!value) address.searchParams.delete(name);
  return address.pathname + address.search;
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[data-sets]");
  if (link) link.href = target(link);
}, true);
document.addEventListener("htmx:configRequest", ({ detail }) => {
  if (detail.elt.dataset.sets) detail.path = target(detail.elt);
});
