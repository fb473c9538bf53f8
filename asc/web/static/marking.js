// Judging hits by key: `t` or `f` marks the row, and the focus goes on to the next one at once.

function following(row) {
  // Among hits that were judged before, one is checking each. Otherwise one wants those that are still open.
  const isWanted = (other) => !row.matches(".open") || other.matches(".open");
  let next = row.nextElementSibling;
  while (next && !isWanted(next)) next = next.nextElementSibling;
  return next ?? document.querySelector("#onward");
}

document.addEventListener("shortcut", (event) => {
  const { target: button } = event;
  if (!button.matches(".kwic .choices button")) return;
  event.preventDefault();
  // A click on a pressed button takes the mark off, but its key only confirms it.
  if (button.getAttribute("aria-pressed") !== "true") button.click();
  following(button.closest("[data-row]"))?.focus();
});
