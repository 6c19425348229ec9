// Keeps a page current. It never changes the selection, or content that someone may be reading.

import { restoreDrafts } from "./drafts.js";
import { mergeRows } from "./list.js";
import { fetchPage, find, findAll } from "./page.js";

/** A busy queue refreshes the page no more often than this, in milliseconds. */
const pause = 400;
const retryPause = 3000;

/**
 * Replaces the elements marked data-live that have changed. One whose mark has
 * a value holds a form, and is replaced only when that value changes.
 * @param {HTMLElement[]} parts
 * @param {Document} fresh
 */
function replaceChanged(parts, fresh) {
  for (const part of parts) {
    const next = fresh.getElementById(part.id);
    if (!next || (part.dataset.live ? part.dataset.live === next.dataset.live : part.isEqualNode(next))) continue;
    const focused = part.querySelector("a:focus")?.getAttribute("href");
    const { scrollTop, scrollLeft } = part;
    part.replaceWith(next);
    restoreDrafts(next);
    next.scrollTo(scrollLeft, scrollTop);
    if (focused) find(`a[href="${CSS.escape(focused)}"]`, next)?.focus({ preventScroll: true });
  }
}

/** @param {Document} page */
const versionOf = (page) => page.body.dataset.version;

/** @param {HTMLElement} list */
async function refreshList(list) {
  const fresh = await fetchPage(list.dataset.source ?? "/", "refresh");
  const outsideItem = findAll("[data-live]").filter((part) => !part.closest("#item"));
  replaceChanged(outsideItem, fresh);
  mergeRows(fresh);
  document.title = fresh.title;
  return versionOf(fresh);
}

/** @param {HTMLElement} item */
async function refreshItem(item) {
  const { id, digest = "", status = "" } = item.dataset;
  const back = find("[name=back]", item)?.getAttribute("value") ?? "";
  const fresh = await fetchPage(`/items/${id}?${new URLSearchParams({ back, digest, status })}`, "refresh");
  if (!item.isConnected) return versionOf(fresh);
  const now = find("#item", fresh)?.dataset;
  // After someone's edit the form must keep the digest of what is shown, so that the queue refuses it.
  const keepsForm = now?.digest !== digest && now?.status === "pending";
  const parts = findAll("[data-live]", item).filter((part) => !(keepsForm && part.id === "item-actions"));
  replaceChanged(parts, fresh);
  return versionOf(fresh);
}

/** @returns {Promise<string | undefined>} the oldest version that the page now shows */
async function refresh() {
  const list = find("#list");
  const listVersion = list ? await refreshList(list) : undefined;
  const item = find("#item");
  const itemVersion = item ? await refreshItem(item) : undefined;
  return listVersion ?? itemVersion;
}

/** @param {number} milliseconds */
const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

const visibilityChange = () =>
  new Promise((resolve) => document.addEventListener("visibilitychange", resolve, { once: true }));

export async function startLive() {
  let version = versionOf(document);
  let failed = false;
  let waiting = new AbortController();
  // Browsers allow few connections to one host, so a tab out of sight holds none.
  document.addEventListener("visibilitychange", () => waiting.abort());
  while (find("#paused")) {
    if (document.hidden) await visibilityChange();
    waiting = new AbortController();
    // After a failure, a pause that matches none makes the answer come at once.
    const query = new URLSearchParams({ pause: failed ? "unknown" : (find("#paused")?.dataset.live ?? "") });
    if (version !== undefined) query.set("after", version);
    try {
      const frame = await fetchPage(`/live?${query}`, "refresh", waiting.signal);
      replaceChanged(findAll("#paused, #pause-badge"), frame);
      version = await refresh();
      failed = false;
      find("#offline")?.setAttribute("hidden", "");
      await sleep(pause);
    } catch {
      if (waiting.signal.aborted) continue;
      await sleep(retryPause);
      find("#offline")?.toggleAttribute("hidden", !failed);
      failed = true;
    }
  }
}
