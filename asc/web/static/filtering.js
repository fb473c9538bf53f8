// A form with `data-filter` narrows the page's #list while one types in it.
import { morph } from "./morphing.js";
import { load, persist } from "./requests.js";

const TYPING_MS = 150;
let timer;
let latest;

async function filter(form) {
  clearTimeout(timer);
  const url = new URL(location.pathname, location.href);
  url.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  latest = url;
  const { page } = await persist(() => load(url));
  if (latest !== url) return;
  morph(page, ["#list"]);
  history.replaceState(null, "", url);
}

document.addEventListener("input", ({ target: { form } }) => {
  if (!form?.matches("[data-filter]")) return;
  clearTimeout(timer);
  timer = setTimeout(filter, TYPING_MS, form);
});

document.addEventListener("submit", async (event) => {
  if (!event.target.matches("[data-filter]")) return;
  event.preventDefault();
  await filter(event.target);
  document.querySelector("#list [data-row]")?.focus();
});
