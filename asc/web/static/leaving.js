// A page is not left with work unsaved, and one that is come back to shows what is true now.
import { autosave } from "./forms.js";
import { hasWorkToLose, isBusy, whenSaved } from "./saving.js";

document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href]");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || link?.getAttribute("target");
  if (!link || opensElsewhere || event.defaultPrevented) return;
  // Safari does not take the focus from a field when a link is clicked.
  autosave(document.activeElement);
  if (!isBusy()) return;
  event.preventDefault();
  const address = link.getAttribute("href");
  whenSaved(() => location.assign(address));
});

addEventListener("beforeunload", (event) => {
  // By the time that the user has answered the browser's question, this will be saved.
  autosave(document.activeElement);
  if (hasWorkToLose()) event.preventDefault();
});

// A page that the browser kept whole has old decisions, and in its boxes whatever was typed to leave it.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
