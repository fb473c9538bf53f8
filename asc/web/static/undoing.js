// Undo names the change that the page shows. While a change is being saved the page still shows the one before it, so
// a press then waits for the page to catch up. A second press of Undo itself is dropped, since nothing shows what it means.
import { isBusy, whenSaved } from "./saving.js";

let isUndoing = false;
document.addEventListener("saved", () => (isUndoing = false));

document.addEventListener(
  "submit",
  (event) => {
    const { target: form } = event;
    if (!form.matches("[data-undo]")) return;
    if (!isBusy()) {
      isUndoing = true;
      return;
    }
    event.preventDefault();
    event.stopPropagation();
    if (!isUndoing) whenSaved(() => form.querySelector("button")?.click());
  },
  true,
);
