// Judging by key: `t` or `f` marks a hit, a digit puts a line into a sense, and the focus goes on to the next at once.

function following(row) {
  // Among hits that were judged before, one is checking each. Otherwise one wants those that are still open.
  const isWanted = (other) => !row.matches(".open") || other.matches(".open");
  let next = row.nextElementSibling;
  while (next && !isWanted(next)) next = next.nextElementSibling;
  return next ?? document.querySelector("#onward");
}

document.addEventListener("shortcut", (event) => {
  const { target: button } = event;
  if (!button.matches(":is(.kwic, .sorting) .choices button")) return;
  event.preventDefault();
  // A click on a pressed button takes the mark off, but its key only confirms it.
  if (button.getAttribute("aria-pressed") !== "true") button.click();
  following(button.closest("[data-row]"))?.focus();
});

/** Show a remark beside an element for as long as it has the focus. */
function remark(element, text) {
  element.focus();
  element.dataset.remark = text;
  element.addEventListener("blur", () => delete element.dataset.remark, { once: true });
}

// With no row selected, the key marks nothing, since nobody can tell which hit was meant.
document.addEventListener("strayKey", ({ target, detail: key }) => {
  if (key !== "t" && key !== "f") return;
  // At the end of a page, a row that still looks open may be waiting for its mark to be saved.
  if (target.matches("#onward")) return remark(target, "No hit is selected. Press n to go on.");
  const row = document.querySelector(".kwic .open") ?? document.querySelector(".kwic [data-row]");
  if (row) remark(row, `No hit was selected. Press ${key} again to mark this one.`);
});
