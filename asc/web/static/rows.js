// The rows that the keys move between, and coming back to the one that the user was on.

export const allRows = () => [...document.querySelectorAll("[data-row]")].filter((row) => row.offsetParent);
export const rowOf = (element) => element.closest("[data-row]");

/** Name the rows of a list that the keys or the pointer are in, so that a new version of the page can keep to them. */
export function rowsInUse() {
  const rows = document.querySelectorAll("[data-steady]:is(:focus-within, :hover) [data-row]");
  return [...rows].map((row) => row.dataset.row).join(" ");
}

/** Go so many rows down from this one. From none, go to the first that is in view. */
export function moveFrom(row, step) {
  const rows = allRows();
  const next = row ? rows[rows.indexOf(row) + step] : rows.find((one) => one.getBoundingClientRect().top > 0);
  next?.focus();
}

/** Give the focus to the element that a #fragment names, and open any <details> around it. */
export function focusOn(fragment) {
  const element = fragment && document.getElementById(decodeURIComponent(fragment.slice(1)));
  if (!element) return;
  for (let around = element; around; around = around.parentElement) {
    if (around.matches("details")) around.open = true;
  }
  element.focus();
}

let lastRow = null;
for (const type of ["focusin", "pointerdown"]) {
  document.addEventListener(type, ({ target }) => (lastRow = rowOf(target) ?? lastRow));
}

const storageKey = () => `row ${location.pathname}${location.search}`;

addEventListener("pagehide", () => {
  if (!lastRow) return;
  sessionStorage.setItem(storageKey(), JSON.stringify({ id: lastRow.id, place: allRows().indexOf(lastRow) }));
});

function returnToRow() {
  const [{ type }] = performance.getEntriesByType("navigation");
  const kept = JSON.parse(sessionStorage.getItem(storageKey()));
  if (type === "navigate" || !kept) return focusOn(location.hash);
  const row = kept.id ? document.getElementById(kept.id) : allRows()[kept.place];
  row?.focus();
}

// This waits for the browser to put the scroll position back, and for the other modules.
addEventListener("pageshow", returnToRow);
