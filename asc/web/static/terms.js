// An element with `aria-description` shows it in the page's one #tip when it is pointed at, focused or tapped.

const GAP = 6;
const tip = document.querySelector("#tip");
let explained = null;

function place() {
  if (!explained) return;
  const box = explained.getBoundingClientRect();
  const widest = document.documentElement.clientWidth - tip.offsetWidth - GAP;
  const above = box.top - tip.offsetHeight - GAP;
  tip.style.left = `${Math.max(GAP, Math.min(box.left, widest))}px`;
  tip.style.top = `${above > 0 ? above : box.bottom + GAP}px`;
}

function explain(element) {
  explained = element?.closest("[aria-description]");
  tip.textContent = explained?.getAttribute("aria-description") ?? "";
  tip.hidden = !tip.textContent;
  place();
}

for (const type of ["pointerover", "focusin"]) document.addEventListener(type, ({ target }) => explain(target));
document.addEventListener("focusout", ({ target }) => target === explained && explain(null));
document.addEventListener("keydown", ({ key }) => key === "Escape" && explain(null));
document.addEventListener("scroll", place, true);
