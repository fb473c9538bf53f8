// The keys. A control with `data-key` is pressed by that key: one of the row that has the focus, or else of the page.
import { autosave } from "./forms.js";
import { moveFrom, rowOf } from "./rows.js";
import { SAVED_FORMS } from "./saving.js";

const SIGNS = { BracketLeft: "[", BracketRight: "]", Slash: "/" };

/**
 * Return the key as the help names it. A Latin letter counts as itself wherever the layout has it, as on Dvorak and
 * AZERTY. A letter of another script counts as the one in its place on a US keyboard: the Russian "о" is "j".
 */
function keyName({ key, code }) {
  if (/^[a-z[\]/?]$/i.test(key)) return key.toLowerCase();
  const isOtherScript = /^[\p{L}\p{M}]$/u.test(key) && !/\p{Script=Latin}/u.test(key);
  if (isOtherScript && code.startsWith("Key")) return code.slice(3).toLowerCase();
  return SIGNS[code] ?? key;
}

function leaveField(field) {
  const row = rowOf(field);
  if (row) row.focus();
  else field.blur();
  autosave(field);
}

function inField(event) {
  const { key, target: field } = event;
  const { form } = field;
  if (key === "Escape") return leaveField(field);
  if (key !== "Enter" || !form) return;
  const isLong = field.matches("textarea");
  const isForced = event.ctrlKey || event.metaKey;
  // A query is run by Enter, but in a text that is saved Enter starts a line.
  const startsLine = isLong && !isForced && (event.shiftKey || form.matches(SAVED_FORMS));
  if (startsLine) return;
  if (form.matches("[data-autosave]")) {
    event.preventDefault();
    leaveField(field);
  } else if (isLong) {
    event.preventDefault();
    form.requestSubmit(form.querySelector("button:not([type=button])"));
  }
}

function controlFor(key, row) {
  const controls = [...document.querySelectorAll(`[data-key~="${CSS.escape(key)}"]:not([hidden])`)];
  return controls.find((one) => rowOf(one) === row) ?? controls.find((one) => !rowOf(one));
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.isComposing || !event.key) return;
  if (target.matches("input, textarea, select")) return inField(event);
  // Ctrl and Alt at once are AltGr, and on a Mac Alt alone types the brackets.
  const typesSign = event.altKey && "[]/".includes(event.key);
  if (event.metaKey || ((event.ctrlKey || event.altKey) && !typesSign)) return;

  const row = rowOf(target);
  const key = event.key === "Enter" && target === row ? "o" : keyName(event);
  if (key === "j" || key === "k") return moveFrom(row, key === "j" ? 1 : -1);
  const control = controlFor(key, row);
  if (event.repeat) return;
  if (!control) return target.dispatchEvent(new CustomEvent("strayKey", { bubbles: true, detail: key }));
  event.preventDefault();
  // A page may do something else for its own keys, by cancelling this event.
  if (!control.dispatchEvent(new CustomEvent("shortcut", { bubbles: true, cancelable: true }))) return;
  if (control.matches("input:not([type=checkbox]), textarea, select")) control.focus();
  else control.click();
});
