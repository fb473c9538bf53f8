// A <details class="menu"> opens over the page, and shuts when the user turns to something else.
import { formsWithTyping } from "./saving.js";

/** Shut the menus that this element is not in. One that holds typing or a refusal stays, so that neither is hidden. */
function shutOthers(element) {
  for (const menu of document.querySelectorAll(".menu[open]")) {
    const holdsWork = menu.querySelector(".refusal") || formsWithTyping().some((form) => menu.contains(form));
    if (!menu.contains(element) && !holdsWork) shut(menu);
  }
}

function shut(menu) {
  for (const details of [menu, ...menu.querySelectorAll("details")]) details.open = false;
}

for (const type of ["click", "focusin"]) {
  document.addEventListener(type, ({ target }) => target.isConnected && shutOthers(target));
}
// A field that saves itself held its menu open until now.
document.addEventListener("saved", () => shutOthers(document.activeElement));

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-close]")) shut(target.closest(".menu"));
});

document.addEventListener("keydown", ({ key, target }) => {
  const menu = key === "Escape" && target.closest(".menu[open]");
  if (!menu || formsWithTyping().some((form) => menu.contains(form))) return;
  shut(menu);
  (menu.closest("[data-row]") ?? menu.firstElementChild).focus();
});

document.addEventListener(
  "toggle",
  ({ target: details }) => {
    if (!details.open || !details.closest(".menu")) return;
    const asksAtOnce = details.matches(".adder, .menu details");
    const start = asksAtOnce ? details.querySelector("input:not([type=hidden]), textarea, select") : null;
    if (start) start.focus();
    else if (!details.contains(document.activeElement)) details.firstElementChild.focus();
    details.closest(".menu").lastElementChild.scrollIntoView({ block: "nearest" });
  },
  true,
);
