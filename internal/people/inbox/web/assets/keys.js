// Keyboard control. No letter gives a verdict: it moves the focus to a button, and Enter presses that.

import { currentRow, hasPane, hasTicks, resumeRow, rows, select } from "./list.js";
import { aim, find, hit } from "./page.js";

const offSetting = "countersign-keys-off";

/** @param {number} step */
function move(step) {
  const all = rows();
  const current = currentRow();
  const from = current ?? resumeRow();
  // The row that took the current one's place is itself the next.
  const next = from ? all[all.indexOf(from) + (current ? step : Math.min(step, 0))] : all[0];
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
  if (control instanceof HTMLButtonElement) aim(control);
  else control.focus();
  if (key === "a") find("[name=code][required]", control.closest("form"))?.focus();
}

/**
 * Acts on the ticked rows if there are any, and otherwise on one item.
 * @param {"approve" | "reject"} verdict
 */
function decide(verdict) {
  if (hasTicks()) find(`.bulk [value=${verdict}]`)?.click();
  else reach(verdict.charAt(0), `.${verdict}`);
}

/** How far each key scrolls the item, in screens. @type {Record<string, number>} */
const screens = { " ": 0.85, PageDown: 0.85, PageUp: -0.85, ArrowDown: 0.1, ArrowUp: -0.1 };

/**
 * Scrolls the item that is being read. Space would otherwise press the button that a letter has aimed at, and
 * the other keys would scroll the list.
 * @param {KeyboardEvent} event
 */
function readOn(event) {
  const share = screens[event.key];
  const pressesOwnChoice = event.key === " " && hit(event, "button:not([data-aimed]), summary, input");
  const inner = find("dialog") ?? (hasPane() ? find("#pane") : null);
  if (!share || pressesOwnChoice || !(inner || hit(event, "[data-aimed]"))) return;
  event.preventDefault();
  (inner ?? window).scrollBy(0, share * (event.shiftKey ? -1 : 1) * (inner?.clientHeight ?? innerHeight));
}

/**
 * @param {KeyboardEvent} event
 * @param {HTMLElement} field
 */
function pressInField(event, field) {
  const form = field.closest("form");
  const aimed = find("button[data-aimed][formnovalidate]", form);
  if (event.key === "Escape" && !find("dialog")) field.blur();
  // Tab from the note returns to the verdict that was chosen, though Approve comes first on the page.
  if (event.key === "Tab" && !event.shiftKey && aimed && field.matches(".note")) {
    event.preventDefault();
    aimed.focus();
  }
  if (event.key === "Enter" && field.matches(".wrapped-control")) {
    event.preventDefault();
    form?.requestSubmit();
  }
}

function openCurrent() {
  const link = find(".row-main", currentRow());
  if (link instanceof HTMLAnchorElement) location.assign(link.href);
}

/** @type {Record<string, () => unknown>} */
const actions = {
  j: () => move(1),
  k: () => move(-1),
  a: () => decide("approve"),
  r: () => decide("reject"),
  s: () => hasTicks() || reach("s"),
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
  if (composing || event.ctrlKey || event.metaKey || event.altKey) return;
  const field = hit(event, "textarea, select, input:not([type=checkbox])");
  if (field) return pressInField(event, field);
  readOn(event);
  if (localStorage.getItem(offSetting)) return;
  // On a Korean or other non-Latin layout, the key's place says which letter is meant.
  const letter = /^[ -~]$/.test(event.key) ? event.key : event.code.replace(/^Key/, "").toLowerCase();
  if (!Object.hasOwn(actions, letter)) return;
  event.preventDefault();
  if (!find("dialog")) actions[letter]?.();
  else if (letter === "n") find("dialog .note")?.focus();
}

export function startKeys() {
  const enabled = find("#keys-on");
  if (!(enabled instanceof HTMLInputElement)) return;
  enabled.checked = !localStorage.getItem(offSetting);
  enabled.addEventListener("change", () => localStorage.setItem(offSetting, enabled.checked ? "" : "true"));
  document.addEventListener("keydown", press);
  // Some browsers press a button when Space comes up, whatever was done when it went down.
  document.addEventListener("keyup", (event) => {
    if (event.key === " " && hit(event, "[data-aimed]")) event.preventDefault();
  });
}
