// What the user has typed or chosen in a form, and how much of that the server has.

// For each field that was touched: the value that was last `sent`, and the last that is known to be `saved`.
const touched = new Map();

const isTicked = (field) => field.type === "checkbox" || field.type === "radio";
const optionValues = (options) => JSON.stringify(options.map((option) => option.value));

function currentValue(field) {
  if (field.matches("select")) return optionValues([...field.selectedOptions]);
  return isTicked(field) ? field.checked : field.value;
}

function renderedValue(field) {
  if (!field.matches("select")) return isTicked(field) ? field.defaultChecked : field.defaultValue;
  const options = [...field.options];
  const chosen = options.filter((option) => option.defaultSelected);
  return optionValues(chosen.length || field.multiple ? chosen : options.slice(0, 1));
}

function touch(field) {
  const value = renderedValue(field);
  if (!touched.has(field)) touched.set(field, { sent: value, saved: value });
}

// This listens on the way down, so that other listeners already see the field as touched.
document.addEventListener(
  "input",
  ({ target }) => {
    if (!target.form) return;
    // Choosing a radio button changes the others of its group too.
    const group = target.form.querySelectorAll(`[type=radio][name="${CSS.escape(target.name)}"]`);
    [target, ...group].forEach(touch);
  },
  true,
);

const touchedIn = (form) => [...touched].filter(([field]) => field.form === form);

/** Say whether a form has changed since it was last sent. */
export function hasUnsent(form) {
  return touchedIn(form).some(([field, { sent }]) => currentValue(field) !== sent);
}

/** Say whether a form holds anything that the server is not known to have. */
export function hasUnsaved(form) {
  return hasUnsent(form) || touchedIn(form).some(([, { sent, saved }]) => sent !== saved);
}

/** Note that a form is being sent as it is now. Return a receipt, to be told whether that was saved or refused. */
export function noteSent(form) {
  const values = touchedIn(form).map(([field, state]) => [state, currentValue(field)]);
  for (const [state, value] of values) state.sent = value;
  return {
    saved() {
      for (const [state, value] of values) state.saved = value;
    },
    refused() {
      // A field that has been sent again since is left to that later answer.
      for (const [state, value] of values) if (state.sent === value) state.sent = state.saved;
    },
  };
}

/** Give a form's fields the values that the page names for them. */
export function forgetTyping(form) {
  for (const [field] of touchedIn(form)) touched.delete(field);
  // A reset moves the caret, so it is done only if there is something to change.
  const fields = [...form.querySelectorAll("input:not([type=hidden]), textarea, select")];
  if (fields.some((field) => currentValue(field) !== renderedValue(field))) HTMLFormElement.prototype.reset.call(form);
}
