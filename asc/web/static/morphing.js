// Making the page like a new version of itself by changing only what differs.
//
// The focus, the scroll position and open <details> stay. A form with unsaved typing is left wholly alone, even if the
// new version lacks it: its hidden fields name the state that the typing began on. An element with `data-keep` is the
// script's own, and stays too.
import { forgetTyping, hasUnsaved } from "./typing.js";

const PARTS = ["#jobs", "#content", "#status"];

// A form's field hides the form's property of the same name, such as `id`, so attributes are asked for.
const attribute = (node, name) => (node instanceof Element ? node.getAttribute(name) : null);

/** What must agree for two nodes without ids to count as the same one. */
function kind(node) {
  const firstClass = attribute(node, "class")?.split(" ")[0];
  return [node.nodeName, firstClass, attribute(node, "name"), attribute(node, "action")].join();
}

function mustStay(node) {
  if (!(node instanceof Element)) return false;
  if (node.matches("[data-keep]") || node.querySelector("[data-keep]")) return true;
  return [node, ...node.querySelectorAll("form")].some(hasUnsaved);
}

function copyAttributes(old, fresh) {
  const names = new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()]);
  if (old.matches("details")) names.delete("open");
  for (const name of names) {
    const value = fresh.getAttribute(name);
    if (value === null) old.removeAttribute(name);
    else if (value !== old.getAttribute(name)) old.setAttribute(name, value);
  }
}

/** Return for each child of `fresh` the old node that is to become it, if there is one. */
function partners(old, fresh, byId) {
  const byKind = new Map();
  for (const node of old.childNodes) {
    if (attribute(node, "id")) continue;
    if (!byKind.has(kind(node))) byKind.set(kind(node), []);
    byKind.get(kind(node)).push(node);
  }
  return [...fresh.childNodes].map((node) => {
    const id = attribute(node, "id");
    if (!id) return byKind.get(kind(node))?.shift();
    const partner = byId.get(id);
    byId.delete(id);
    return partner?.nodeName === node.nodeName && !partner.contains(old) ? partner : undefined;
  });
}

function morphChildren(old, fresh, byId) {
  const wanted = [...fresh.childNodes];
  const found = partners(old, fresh, byId);
  const used = new Set(found);
  for (const node of [...old.childNodes]) {
    if (!used.has(node) && !mustStay(node)) old.removeChild(node);
  }
  let place = old.firstChild;
  wanted.forEach((model, at) => {
    while (place && !used.has(place)) place = place.nextSibling;
    // A new element starts empty, since something that the page has elsewhere may have moved into it.
    const node = found[at] ?? document.importNode(model, false);
    // A move would take the focus from a field, so its neighbours are moved around it instead.
    const isPinned = node.parentNode === old && node.contains(document.activeElement);
    if (node !== place && !isPinned) old.insertBefore(node, place);
    morphNode(node, model, byId);
    place = node.nextSibling;
  });
}

function morphNode(old, fresh, byId) {
  if (!(old instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  const isForm = old instanceof HTMLFormElement;
  if (isForm && hasUnsaved(old)) return;
  copyAttributes(old, fresh);
  morphChildren(old, fresh, byId);
  if (isForm) forgetTyping(old);
}

/** Make these parts of the page like those of a page that was fetched. */
export function morph(page, parts = PARTS) {
  const focused = document.activeElement;
  const top = focused.getBoundingClientRect().top;
  for (const part of parts) {
    const old = document.querySelector(part);
    const byId = new Map([...old.querySelectorAll("[id]")].map((node) => [attribute(node, "id"), node]));
    morphNode(old, page.querySelector(part), byId);
  }
  if (focused === document.body || !focused.isConnected) return;
  // It has moved to another parent.
  if (focused !== document.activeElement) focused.focus({ preventScroll: true });
  const wasInView = top >= 0 && top < innerHeight;
  if (wasInView) scrollBy(0, focused.getBoundingClientRect().top - top);
}
