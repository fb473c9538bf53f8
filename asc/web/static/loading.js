// A <details data-load> holds a link to a page that is slow to make. Opening it puts that page's #list in its place.
import { load, persist } from "./requests.js";

document.addEventListener(
  "toggle",
  async ({ target: details }) => {
    if (!details.matches("[data-load][open]") || details.querySelector("[data-keep]")) return;
    const { page } = await persist(() => load(details.querySelector("a").href));
    const part = page.querySelector("#list");
    part.removeAttribute("id");
    part.toggleAttribute("data-keep");
    if (!details.querySelector("[data-keep]")) details.append(part);
  },
  true,
);
