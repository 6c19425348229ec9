// Keeps what someone has typed or ticked until it has been acted on.
//
// A field inside an element with data-draft="SCOPE" is remembered under that scope and its name (or
// data-draft-name), and is refilled wherever the same two appear. So a note whose scope is an item's id follows
// the item from page to page. The server lists in data-finished the words whose drafts are done with.

import { findAll, hit, memory } from "./page.js";

/** @typedef {HTMLInputElement | HTMLTextAreaElement | HTMLSelectElement} Field */

const prefix = "draft ";
const remembered = "[data-draft] :is(textarea, select, input:not([type=hidden], [name=code], [readonly]))";

/** @param {ParentNode} within */
const fields = (within) => /** @type {Field[]} */ (findAll(remembered, within));

/** @param {Field} field */
const asBox = (field) => (field instanceof HTMLInputElement && field.type === "checkbox" ? field : null);

/** @param {Field} field */
function keyOf(field) {
  const scope = field.closest("[data-draft]")?.getAttribute("data-draft");
  return `${prefix}${scope} ${field.dataset.draftName ?? field.name} ${asBox(field)?.value ?? ""}`;
}

/** @param {Field} field */
export function saveDraft(field) {
  if (field.matches(remembered)) memory.set(keyOf(field), String(asBox(field)?.checked ?? field.value));
}

/** @param {ParentNode} within a page, or a part that has just been added to one */
export function restoreDrafts(within) {
  for (const field of fields(within)) {
    const saved = memory.get(keyOf(field));
    if (saved === null) continue;
    const box = asBox(field);
    if (box) box.checked = saved === "true";
    else field.value = saved;
    if (saved) field.closest("label[hidden]")?.removeAttribute("hidden");
  }
}

/** @param {(key: string) => boolean} done */
function forget(done) {
  for (const key of memory.keys()) if (key.startsWith(prefix) && done(key)) memory.remove(key);
}

export function startDrafts() {
  const { visitor, finished } = document.body.dataset;
  // Drafts outlast a sign-in that ends by itself, but are never shown to the next person.
  if (visitor && memory.get("visitor") !== visitor) {
    forget(() => true);
    memory.set("visitor", visitor);
  }
  const words = new Set(finished ? finished.split(" ") : []);
  forget((key) => key.split(" ").some((word) => words.has(word)));
  restoreDrafts(document);

  for (const type of ["input", "change"]) {
    document.addEventListener(type, (event) => saveDraft(/** @type {Field} */ (event.target)));
  }
  document.addEventListener("click", (event) => {
    const form = hit(event, "[data-discard]")?.closest("form");
    for (const field of form ? fields(form) : []) memory.remove(keyOf(field));
  });
  document.addEventListener("submit", (event) => {
    if (hit(event, '[action="/logout"]')) forget(() => true);
  });
}
