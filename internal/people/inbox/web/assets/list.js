// The list: the item beside it, the selection, and the dialog that confirms a verdict.

import { fetchPage, find, findAll, hit, isPlainClick } from "./page.js";

export const rows = () => findAll(".row");
export const currentRow = () => find(".row[aria-current]");
export const hasPane = () => (find("#pane")?.offsetWidth ?? 0) > 0;

/** @param {ParentNode} within */
const boxes = (within) => Array.from(within.querySelectorAll("input")).filter((input) => input.name === "item");

/** Only the item asked for last may fill the pane, whichever answer comes first. */
let wanted = "";

/**
 * Makes a row the current one and, where there is room, shows its item.
 * @param {HTMLElement} row
 */
export async function select(row) {
  currentRow()?.removeAttribute("aria-current");
  row.setAttribute("aria-current", "true");
  row.scrollIntoView({ block: "nearest" });
  find(".row-main", row)?.focus({ preventScroll: true });
  const pane = find("#pane");
  const address = row.dataset.beside;
  if (!pane || !address || !hasPane()) return;
  wanted = address;
  // The item that is leaving takes no verdict meant for the one that is coming.
  pane.inert = true;
  const item = find("#item", await fetchPage(address, "show").catch(() => null));
  if (wanted !== address) return;
  if (!item) return location.assign(address);
  pane.replaceChildren(item);
  pane.inert = false;
  pane.scrollTop = 0;
  history.replaceState(null, "", address);
}

/**
 * Brings the rows up to date. Rows that stay keep their tick, the focus and their place on the screen.
 * @param {Document} fresh
 */
export function mergeRows(fresh) {
  const list = find("#rows");
  if (!list) return;
  const arrived = findAll(".row", fresh);
  const ids = new Set(arrived.map((row) => row.id));
  const anchor = [find(".row:hover"), currentRow()].find((row) => row && ids.has(row.id));
  const top = anchor?.getBoundingClientRect().top ?? 0;
  const focused = document.activeElement;

  for (const row of rows()) if (!ids.has(row.id)) row.remove();
  arrived.forEach((next, index) => {
    const row = document.getElementById(next.id) ?? next;
    if (row !== next) updateRow(row, next);
    if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
  });

  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
  if (anchor) (hasPane() ? find("#list") : window)?.scrollBy(0, anchor.getBoundingClientRect().top - top);
  showTicks();
}

/**
 * @param {HTMLElement} row
 * @param {HTMLElement} next
 */
function updateRow(row, next) {
  for (const part of [".row-main", ".row-actions"]) {
    const shown = find(part, row);
    const fresh = find(part, next);
    if (shown && fresh && shown.innerHTML !== fresh.innerHTML) shown.replaceChildren(...fresh.childNodes);
  }
}

/** Makes the box above the rows say whether all, some or none of them are ticked. */
function showTicks() {
  const all = find("#pick-all");
  const list = find("#rows");
  if (!(all instanceof HTMLInputElement) || !list) return;
  const ticked = boxes(list).filter((box) => box.checked).length;
  all.checked = ticked > 0 && ticked === rows().length;
  all.indeterminate = ticked > 0 && !all.checked;
}

/** @param {string} address of a review page, which is opened in full if it cannot be shown here */
async function confirmVerdict(address) {
  const review = find("#review", await fetchPage(address, "show").catch(() => null));
  if (!review) return location.assign(address);
  if (find("dialog")) return;
  const dialog = document.createElement("dialog");
  dialog.setAttribute("aria-labelledby", "review-title");
  dialog.append(review);
  dialog.addEventListener("close", () => dialog.remove());
  dialog.addEventListener("click", (event) => {
    if (!hit(event, "[data-close]")) return;
    event.preventDefault();
    dialog.close();
  });
  document.body.append(dialog);
  dialog.showModal();
  // Enter confirms at once only when there is nothing more to scroll to.
  const inSight = dialog.scrollHeight <= dialog.clientHeight;
  ((inSight && find("#review-confirm")) || find("#review-title"))?.focus();
}

export function startList() {
  const form = find("#list");
  if (!(form instanceof HTMLFormElement)) return;
  if (hasPane()) currentRow()?.scrollIntoView({ block: "nearest" });

  form.addEventListener("click", (event) => {
    const link = hit(event, "a");
    const row = hit(event, ".row");
    if (!(link instanceof HTMLAnchorElement) || !row || !isPlainClick(event)) return;
    if (link.matches("[data-dialog]")) {
      event.preventDefault();
      confirmVerdict(link.href);
    } else if (link.matches(".row-main") && hasPane()) {
      event.preventDefault();
      select(row);
    }
  });
  form.addEventListener("change", ({ target }) => {
    if (target instanceof HTMLInputElement && target.id === "pick-all") {
      for (const box of boxes(form)) box.checked = target.checked;
    }
    showTicks();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const query = new URLSearchParams();
    for (const [name, value] of new FormData(form, event.submitter)) query.append(name, String(value));
    confirmVerdict(`/review?${query}`);
  });
}
