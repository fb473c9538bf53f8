// What test_every_control.py needs inside a page: its controls by kind, filling in a form, and knowing when all is done.
const CONTROLS = `a[href], form button,
  form:is([data-autosave], [data-filter]) :is(input:not([type=hidden]), textarea, select)`;
let isLeaving = false;
let requests = 0;

navigation.addEventListener("navigate", ({ destination }) => (isLeaving ||= !destination.sameDocument));
const plainFetch = fetch;
window.fetch = (...given) => {
  requests += 1;
  return plainFetch(...given).finally(() => (requests -= 1));
};

const pathOf = (url) => url.pathname.replace(/^\/(jobs|named|sheets)\/[^/]+/, "/$1/*");
const actionOf = (form) => pathOf(new URL(form.getAttribute("action") ?? "", location));

/** Links that page through a list, or choose a part of it, are alike whatever the list. */
function linkKind(url) {
  const names = [...new Set(url.searchParams.keys())];
  const ofView = names.filter((name) => ["page", "show"].includes(name));
  return `${pathOf(url)}?${ofView.length ? ofView : names}`;
}

/** An id's first letter tells what it is the id of. Patterns have three, and a slot's id has its pattern's. */
function itemKind(id) {
  return id.includes(":") ? "slot" : id.replace(/-.*/, "").replace(/^[cpn]$/, "pattern");
}

function described(one) {
  if (one.matches("a")) {
    const url = new URL(one.getAttribute("href"), location);
    // A count is checked on each kind of page that gives it.
    const { count } = one.dataset;
    return { url: url.pathname + url.search, count, kind: `${linkKind(url)} ${count ? pathOf(location) : ""}` };
  }
  const fields = new FormData(one.form);
  const names = [...one.form.querySelectorAll("input:not([type=hidden], [type=checkbox]), textarea, select")].map(
    (field) => field.name,
  );
  const own = one.matches("button") ? [one.name, one.className] : one.name;
  const kind = [actionOf(one.form), itemKind(fields.get("item") ?? one.form.getAttribute("id") ?? ""), names, own].join(" ");
  return { kind: one.type === "button" ? one.textContent : kind, has_file: !!one.form.querySelector("[type=file]") };
}

function detailsAround(element) {
  const around = element.parentElement.closest("details");
  return around ? [...detailsAround(around), around] : [];
}

function controls() {
  for (const hiding of document.querySelectorAll("details.offers")) hiding.open = true;
  return [...document.querySelectorAll(CONTROLS)].filter((one) => (detailsAround(one)[0] ?? one).checkVisibility());
}

window.finishedPage = () => {
  if (isLeaving || requests || document.readyState !== "complete") return false;
  if (document.querySelector("#content [data-waiting], #saving[data-state=saving]")) return false;
  const problems = [...document.querySelectorAll(".problem")].filter((one) => one.checkVisibility());
  return JSON.stringify({
    path: location.pathname + location.search,
    problems: problems.map((one) => one.textContent),
    total: document.querySelector("main [role=status] b")?.textContent ?? "",
    controls: controls().map(described),
  });
};

function fill(field, typed) {
  const text = typed[`${actionOf(field.form)} ${field.name}`] ?? typed[field.name];
  if (field.matches("select")) field.value = text ?? [...field.options].find((one) => one.value && !one.selected).value;
  else if (field.type === "checkbox") field.checked = true;
  else if (text && field.type !== "hidden") field.value = text;
  else return;
  for (const type of ["input", "change"]) field.dispatchEvent(new Event(type, { bubbles: true }));
}

/** Open the way to a control and fill in its form. A field is then sent, and for a button its place is returned. */
window.fillIn = (kind, typed) => {
  const control = controls().find((one) => described(one).kind === kind);
  if (!control) throw new Error(`${location} no longer has ${kind}.`);
  for (const details of detailsAround(control)) details.open = true;
  if (!control.matches("button")) {
    control.focus();
    fill(control, typed);
    control.blur();
    if (control.form.matches("[data-filter]")) control.form.requestSubmit();
    return null;
  }
  for (const field of control.form.querySelectorAll("input, textarea, select")) fill(field, typed);
  isLeaving = control.type === "submit" && !control.form.matches("[data-save], [data-autosave]");
  // A menu that opens moves the focus and the page.
  return new Promise((resolve) => setTimeout(resolve)).then(() => {
    control.scrollIntoView({ block: "center" });
    const { x, y, width, height } = control.getBoundingClientRect();
    const point = [x + width / 2, y + height / 2];
    if (!control.contains(document.elementFromPoint(...point))) throw new Error(`Something covers ${kind}.`);
    return point;
  });
};
