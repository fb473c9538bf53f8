// When a form is saved: one with `data-save` when it is submitted, and one with `data-autosave` also when a changed
// field is left, or at once for a choice.
import { discard, ownFields, save, SAVED_FORMS, showState, whenSaved } from "./saving.js";
import { hasUnsent } from "./typing.js";

const CHOSEN_AT_ONCE = "select, [type=checkbox], [type=radio], [type=file]";

/** Save a field's form, if that saves itself and has changed. */
export function autosave({ form }) {
  if (form?.matches("[data-autosave]") && hasUnsent(form)) save(form);
}

document.addEventListener("input", showState);
document.addEventListener("change", ({ target }) => target.matches(CHOSEN_AT_ONCE) && autosave(target));
document.addEventListener("focusout", ({ target, relatedTarget }) => {
  const isDiscarding = relatedTarget?.closest(".refusal");
  if (target.matches("input, textarea, select") && !isDiscarding) autosave(target);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-discard]")) discard(target.form);
});

// The second click of a double one would undo the first.
document.addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.closest(".choices")) event.preventDefault();
});

/** Submit a form that loads another page, as the browser would have. */
function submitPlainly(form, button) {
  const fields = form.matches("[method=post]") ? ownFields() : {};
  if (button?.name) fields[button.name] = button.value;
  const inputs = Object.entries(fields).map(([name, value]) =>
    Object.assign(document.createElement("input"), { type: "hidden", name, value }),
  );
  for (const input of inputs) form.appendChild(input);
  HTMLFormElement.prototype.submit.call(form);
  for (const input of inputs) input.remove();
}

document.addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.matches("[data-filter]")) return;
  event.preventDefault();
  if (form.matches(SAVED_FORMS)) save(form, submitter);
  else whenSaved(() => submitPlainly(form, submitter));
});
