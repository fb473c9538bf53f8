// The queue of changes. They are posted one at a time, and after the last the page is fetched again and morphed.
//
// A change that finds the server away stays first in the queue until it is back. One that is refused leaves the queue,
// and its form keeps what was typed and shows the reason.
import { morph } from "./morphing.js";
import { isHere, load, persist, post, Refused } from "./requests.js";
import { focusOn, rowsInUse } from "./rows.js";
import { forgetTyping, hasUnsaved, noteSent } from "./typing.js";

export const SAVED_FORMS = "form[data-save], form[data-autosave]";

// This tells the server which changes come from one loaded page.
const WINDOW = crypto.randomUUID();

const queue = [];
let isWorking = false;
let isAway = false;
let hasSaved = false;
// Counts the times that the queue was started, so that a page fetched before one of them can be told to be stale.
let turn = 0;
// Where to go once all is saved. A failure calls that off, so that it is seen.
let departure = null;

export const isBusy = () => isWorking;
export const currentTurn = () => turn;
export const formsWithTyping = () => [...document.querySelectorAll(SAVED_FORMS)].filter(hasUnsaved);
export const hasWorkToLose = () => queue.length > 0 || formsWithTyping().length > 0;

/** The fields that every POST has: which loaded page sent it, and the address to come back to. */
export const ownFields = () => ({ window: WINDOW, back: location.pathname + location.search });

function currentState() {
  if (isAway && queue.length) return ["failed", "Not saved"];
  if (isWorking) return ["saving", "Saving…"];
  if (document.querySelector(".refusal")) return ["failed", "Not saved"];
  if (formsWithTyping().length) return ["typing", "Not saved yet"];
  return ["saved", hasSaved ? "Saved" : ""];
}

export function showState() {
  const sign = document.querySelector("#saving");
  const [state, text] = currentState();
  sign.dataset.state = state;
  if (sign.textContent !== text) sign.textContent = text;
}

/** Queue a form as it is now. `button` is the one that was pressed, if any. */
export function save(form, button) {
  const fields = new FormData(form, button);
  for (const [name, value] of Object.entries(ownFields())) {
    if (!fields.has(name)) fields.set(name, value);
  }
  const hasFiles = form.getAttribute("enctype") === "multipart/form-data";
  queue.push({
    form,
    url: button?.getAttribute("formaction") ?? form.getAttribute("action") ?? location.href,
    body: hasFiles ? fields : new URLSearchParams(fields),
    receipt: noteSent(form),
  });
  work();
}

/** Do this now if nothing is being saved, and otherwise once all is. */
export function whenSaved(action) {
  if (!isWorking) action();
  else if (!isAway) departure = action;
}

/** Drop what was typed in a form, and show what the server has. */
export function discard(form) {
  form.querySelector(".refusal")?.remove();
  forgetTyping(form);
  work();
}

function showRefusal(form, { problem }) {
  const refusal = document.querySelector("#refusal").content.firstElementChild.cloneNode(true);
  refusal.firstElementChild.append(...problem.childNodes);
  if (!hasUnsaved(form)) refusal.querySelector("[data-discard]").textContent = "Close";
  const place = form.isConnected ? form : document.querySelector("#status form");
  place.appendChild(refusal);
  refusal.scrollIntoView({ block: "nearest" });
}

function noteAway() {
  isAway = true;
  departure = null;
  showState();
}

/** Post the first change of the queue. Return the address that it leads to, or nothing if it was refused. */
async function postFirst() {
  const { form, url, body, receipt } = queue[0];
  try {
    const target = await persist(() => post(url, body), noteAway);
    receipt.saved();
    hasSaved = true;
    form.querySelector(".refusal")?.remove();
    return target;
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    departure = null;
    receipt.refused();
    form.querySelector(".refusal")?.remove();
    showRefusal(form, error);
  } finally {
    isAway = false;
    queue.shift();
  }
}

async function refresh() {
  try {
    const { page } = await persist(() => load(location.href, { "Shown-Rows": rowsInUse() }));
    // A change that was made meanwhile is not in this page, and another will be fetched after it.
    if (!queue.length) morph(page);
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    // The page is no more. Loading it says why, unless that would lose typing.
    if (!hasWorkToLose()) departure ??= () => location.reload();
  }
}

async function work() {
  if (isWorking) return;
  isWorking = true;
  turn += 1;
  // The user has moved on from the messages that guard no typing.
  for (const refusal of document.querySelectorAll(".refusal")) {
    if (!hasUnsaved(refusal.closest("form"))) refusal.remove();
  }
  let anchor = "";
  try {
    do {
      showState();
      while (queue.length) {
        const target = await postFirst();
        showState();
        anchor = target?.hash ?? "";
        if (target && !isHere(target)) departure ??= () => location.assign(target);
      }
      await refresh();
    } while (queue.length);
  } finally {
    isWorking = false;
    showState();
  }
  document.dispatchEvent(new Event("saved"));
  const leave = departure;
  departure = null;
  if (leave) leave();
  // Someone who has begun to type elsewhere keeps the focus, or their letters would be taken for keys.
  else if (!formsWithTyping().includes(document.activeElement.form)) focusOn(anchor);
}
