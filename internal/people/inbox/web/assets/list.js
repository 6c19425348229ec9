// The list: the item beside it, the selection, and the dialog that confirms a verdict.

import { restoreDrafts, saveDraft } from "./drafts.js";
import { aim, fetchPage, find, findAll, hit, isPlainClick, memory } from "./page.js";

export const rows = () => findAll(".row");
export const currentRow = () => find(".row[aria-current]");
/** The row that has taken the place of a current row which has left the list. */
export const resumeRow = () => find(".row[data-resume]");
export const hasTicks = () => find(".row :checked") !== null;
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
  row.scrollIntoView({ block: "nearest" });
  find(".row-main", row)?.focus({ preventScroll: true });
  await show(row);
}

/** @param {HTMLElement} row */
async function show(row) {
  currentRow()?.removeAttribute("aria-current");
  resumeRow()?.removeAttribute("data-resume");
  row.setAttribute("aria-current", "true");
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
  restoreDrafts(pane);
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

  for (const row of rows()) if (!ids.has(row.id)) removeRow(row);
  arrived.forEach((next, index) => {
    const row = document.getElementById(next.id) ?? next;
    if (row !== next) updateRow(row, next);
    if (list.children[index] !== row) list.insertBefore(row, list.children[index] ?? null);
  });

  if (focused instanceof HTMLElement && focused !== document.activeElement) focused.focus({ preventScroll: true });
  if (anchor) (hasPane() ? find("#list") : window)?.scrollBy(0, anchor.getBoundingClientRect().top - top);
  restoreDrafts(list);
  showTicks();
  const [first] = rows();
  if (first && hasPane() && !find("#item") && !currentRow()) show(first);
}

/** @param {HTMLElement} row */
function removeRow(row) {
  if (row.matches("[aria-current], [data-resume]")) {
    (row.nextElementSibling ?? row.previousElementSibling)?.setAttribute("data-resume", "");
  }
  row.remove();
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
  restoreDrafts(dialog);
  dialog.showModal();
  // Enter confirms at once only when there is nothing more to scroll to.
  const inSight = dialog.scrollHeight <= dialog.clientHeight;
  if (inSight && find("#review-confirm")) aim(find("#review-confirm"));
  else find("#review-title")?.focus();
}

/** @param {HTMLAnchorElement} more leads to a longer list, which is to open where this one is */
function keepOpenItem(more) {
  const address = new URL(more.href);
  address.searchParams.set("item", find("#item")?.dataset.id ?? "");
  more.href = address.href;
  memory.set("more", "true");
}

export function startList() {
  const form = find("#list");
  if (!(form instanceof HTMLFormElement)) return;
  if (hasPane() && new URLSearchParams(location.search).has("item") && !memory.get("more")) {
    (currentRow() ?? resumeRow())?.scrollIntoView({ block: "nearest" });
  }
  memory.remove("more");
  showTicks();

  form.addEventListener("click", (event) => {
    const link = hit(event, "a");
    const row = hit(event, ".row");
    if (link instanceof HTMLAnchorElement && link.id === "more") keepOpenItem(link);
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
      for (const box of boxes(form)) {
        box.checked = target.checked;
        saveDraft(box);
      }
    }
    showTicks();
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const query = new URLSearchParams();
    for (const [name, value] of new FormData(form, event.submitter)) query.append(name, String(value));
    const open = currentRow()?.dataset.beside;
    if (open && !find(":checked", currentRow())) query.set("back", open);
    confirmVerdict(`/review?${query}`);
  });
}
