// Keyboard control. No letter gives a verdict: it moves the focus to a button, and Enter presses that.

import { currentRow, hasPane, rows, select } from "./list.js";
import { find, hit } from "./page.js";

const offSetting = "countersign-keys-off";

/** @param {number} step */
function move(step) {
  const all = rows();
  const current = currentRow();
  const next = current ? all[all.indexOf(current) + step] : all[0];
  if (next) select(next);
}

/**
 * Acts on the item in sight or, in a list without one, on the current row.
 * @param {string} key
 * @param {string} [inRow] selects the row's link that does the same
 */
function reach(key, inRow) {
  if (find("#list") && !hasPane()) return inRow && find(inRow, currentRow())?.click();
  const control = find(`[data-key="${key}"]`);
  if (!control || control.closest("[inert]")) return;
  if (control instanceof HTMLAnchorElement) return control.click();
  const code = key === "a" ? find("[name=code][required]", control.closest("form")) : null;
  (code ?? control).focus();
}

function openCurrent() {
  const link = find(".row-main", currentRow());
  if (link instanceof HTMLAnchorElement) location.assign(link.href);
}

/** @type {Record<string, () => unknown>} */
const actions = {
  j: () => move(1),
  k: () => move(-1),
  a: () => reach("a", ".approve"),
  r: () => reach("r", ".reject"),
  e: () => reach("e", ".edit"),
  n: () => reach("n"),
  u: () => reach("u"),
  x: () => find("input", currentRow())?.click(),
  o: openCurrent,
  "?": () => find("#keys")?.togglePopover(),
};

/** @param {KeyboardEvent} event */
function press(event) {
  // Safari ends a composition before the Enter that confirms it, and marks that key with the code 229.
  const composing = event.isComposing || event.keyCode === 229;
  if (event.key === "Enter" && (composing || event.repeat) && !hit(event, "textarea")) return event.preventDefault();
  if (composing || event.ctrlKey || event.metaKey || event.altKey || find("dialog")) return;
  const field = hit(event, "textarea, select, input:not([type=checkbox])");
  if (field) return event.key === "Escape" && field.blur();
  if (localStorage.getItem(offSetting)) return;
  // On a Korean or other non-Latin layout, the key's place says which letter is meant.
  const letter = /^[ -~]$/.test(event.key) ? event.key : event.code.replace(/^Key/, "").toLowerCase();
  if (!Object.hasOwn(actions, letter)) return;
  event.preventDefault();
  actions[letter]?.();
}

export function startKeys() {
  const enabled = find("#keys-on");
  if (!(enabled instanceof HTMLInputElement)) return;
  enabled.checked = !localStorage.getItem(offSetting);
  enabled.addEventListener("change", () => localStorage.setItem(offSetting, enabled.checked ? "" : "true"));
  document.addEventListener("keydown", press);
}
