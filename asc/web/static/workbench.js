// Every page works as plain links and forms. This saves without a reload, follows jobs, and adds the keys.
"use strict";

const POLL_MS = 400;
const TYPING_MS = 150;
const GONE = "The workbench does not answer, so nothing was saved. Start it again with asc serve, and try again.";
const $ = (selector, root = document) => root.querySelector(selector);
const rows = () => [...document.querySelectorAll("[data-row]")];

// Requests take turns, so that no answer overwrites a later one.
let queue = Promise.resolve();
let pending = 0;
function inTurn(task) {
  pending += 1;
  queue = queue.then(task).catch((error) => warn(error.message)).finally(() => (pending -= 1));
}

function warn(message) {
  $("#alert").textContent = message;
  $("#alert").hidden = !message;
}

async function load(url, options) {
  const response = await fetch(url, options).catch(() => Promise.reject(new Error(GONE)));
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  for (const unused of page.querySelectorAll("noscript")) unused.replaceChildren();
  if (!response.ok) throw new Error($("#problem", page)?.textContent ?? response.statusText);
  return { page, url: response.url };
}

// Make a node like its new version, and leave the focus and any typing where they are.
function morph(old, fresh) {
  if (old.isEqualNode(fresh)) return;
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id || !old.attributes) return old.replaceWith(fresh);
  const untouched = old.nodeName === "INPUT" && old.value === old.defaultValue;
  for (const { name } of [...old.attributes]) if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) if (old.getAttribute(name) !== value) old.setAttribute(name, value);
  if (untouched && old.value !== old.defaultValue) old.value = old.defaultValue;
  const [have, want] = [[...old.childNodes], [...fresh.childNodes]];
  have.slice(want.length).forEach((node) => node.remove());
  want.forEach((node, at) => (at < have.length ? morph(have[at], node) : old.append(node)));
}

function show({ page, url }) {
  if (url !== location.href.split("#")[0]) return location.assign(url);
  for (const part of ["#jobs", "#content", "#status"]) morph($(part), $(part, page));
}

function save(form, button) {
  const body = new URLSearchParams(new FormData(form, button));
  const { note } = form.elements;
  const { action } = form;
  const hit = form.closest("[data-hit]");
  const byKeyboard = hit === document.activeElement;
  inTurn(async () => {
    if (note) body.set("was", form.elements.was.value);
    const answer = await load(action, { method: "POST", body, keepalive: Boolean(note) });
    if (note?.value === body.get("note")) note.defaultValue = note.value;
    warn("");
    show(answer);
    // The hits are in a new order, and the best one that is unmarked is the next to judge.
    if (byKeyboard) $(".kwic > .open")?.focus();
  });
}

document.addEventListener("submit", (event) => {
  if (!event.target.matches("[data-save], [data-filter]")) return;
  event.preventDefault();
  if (event.target.matches("[data-filter]")) return filter(event.target, () => $("#list [data-row]")?.focus());
  // Leaving a note saves it.
  if (event.target.elements.note) event.target.closest("[data-row]").focus();
  else save(event.target, event.submitter);
});

// The second click of a double one would undo the first, or land on a hit that has just moved there.
document.addEventListener("click", (event) => event.detail > 1 && event.target.closest(".choices") && event.preventDefault());

const unsaved = () => [...document.querySelectorAll("[name=note]")].filter((note) => note.value !== note.defaultValue);
document.addEventListener("focusout", ({ target }) => unsaved().includes(target) && save(target.form));
addEventListener("beforeunload", (event) => {
  // A note that is still being typed goes with the page. One that could not be saved holds it back.
  if (unsaved().length && !$("#alert").hidden) event.preventDefault();
  for (const { form } of unsaved()) navigator.sendBeacon(form.action, new URLSearchParams(new FormData(form)));
});

let typing;
function filter(form, then) {
  clearTimeout(typing);
  const url = new URL(location.pathname, location);
  url.search = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  inTurn(async () => {
    morph($("#list"), $("#list", (await load(url)).page));
    history.replaceState(null, "", url);
    then?.();
  });
}

document.addEventListener("input", ({ target: { form } }) => {
  if (!form?.matches("[data-filter]")) return;
  clearTimeout(typing);
  typing = setTimeout(filter, TYPING_MS, form);
});

// Asking about a job waits on the server, so it does not hold up the queue. An answer that a change overtook is dropped.
async function poll() {
  const turn = queue;
  try {
    if (!pending && $("#content [data-waiting]")) {
      const answer = await load(location.href);
      if (turn === queue) show(answer);
    } else if ($("#jobs[data-waiting]")) {
      morph($("#jobs"), $("#jobs", (await load("/jobs")).page));
    }
  } catch (error) {
    warn(error.message === GONE ? "The workbench does not answer. Start it again with asc serve." : error.message);
  }
  setTimeout(poll, POLL_MS);
}
setTimeout(poll, POLL_MS / 4);

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  const row = target.closest("[data-row]");
  if (event.metaKey || event.ctrlKey !== event.altKey || event.isComposing) return; // Both at once are AltGr.
  if (target.matches("input, textarea, select")) {
    if (key === "Escape") row ? row.focus() : target.blur();
    if (key === "Enter" && !event.shiftKey && target.matches("textarea")) {
      event.preventDefault();
      target.form.requestSubmit($("button", target.form));
    }
    return;
  }
  if (key === "j" || key === "k") {
    const all = rows();
    const next = row ? all[all.indexOf(row) + (key === "j" ? 1 : -1)] : all.find((one) => one.getBoundingClientRect().top > 0);
    next?.focus();
    return;
  }
  const wanted = key === "Enter" && target === row ? "o" : key;
  const control = [...document.querySelectorAll("[data-key]")].find(
    (one) => one.dataset.key === wanted && [row, null].includes(one.closest("[data-row]")),
  );
  if (!control || control.hidden || event.repeat) return;
  event.preventDefault();
  if (control.matches("input, textarea")) control.focus();
  else control.click();
});
