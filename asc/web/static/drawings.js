// A tree or a map that is wider than the screen opens with its parts that have `data-centre` in view.

const centred = new WeakSet();

function centre(drawing) {
  const boxes = [...drawing.querySelectorAll("[data-centre]")].map((part) => part.getBoundingClientRect());
  if (centred.has(drawing) || !boxes.length) return;
  centred.add(drawing);
  const frame = drawing.getBoundingClientRect();
  const [first, last] = [boxes[0], boxes.at(-1)];
  const end = last.right - first.left < frame.width ? last.right : first.right;
  drawing.scrollLeft += (first.left + end - frame.left - frame.right) / 2;
  drawing.scrollTop += first.top - (frame.top + frame.bottom) / 2;
}

const centreAll = () => document.querySelectorAll(".drawing").forEach(centre);
centreAll();
// A map comes when its job ends.
new MutationObserver(centreAll).observe(document.querySelector("#content"), { childList: true, subtree: true });
// The words of a tall tree lie below the screen.
document.querySelector(".tree [data-centre]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
