// Keeps a page current. It never changes the selection, or content that someone may be reading.

import { mergeRows } from "./list.js";
import { fetchPage, find, findAll, request } from "./page.js";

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
    const typed = part.querySelector("textarea")?.value;
    const note = next.querySelector("textarea");
    if (note && typed) note.value = typed;
    const focused = part.querySelector("a:focus")?.getAttribute("href");
    const { scrollTop, scrollLeft } = part;
    part.replaceWith(next);
    next.scrollTo(scrollLeft, scrollTop);
    if (focused) find(`a[href="${CSS.escape(focused)}"]`, next)?.focus({ preventScroll: true });
  }
}

/** @param {Document} page */
const versionOf = (page) => find("[data-version]", page)?.dataset.version;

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
  const back = find("[name=back]", item)?.getAttribute("value") ?? "";
  const fresh = await fetchPage(`/items/${item.dataset.id}?${new URLSearchParams({ back })}`, "refresh");
  if (!item.isConnected) return versionOf(fresh);
  if (find("#item", fresh)?.dataset.digest === item.dataset.digest) {
    replaceChanged(findAll("[data-live]", item), fresh);
  } else {
    // The form keeps the digest of what is shown, so the queue refuses a verdict from it.
    find("#item-changed")?.removeAttribute("hidden");
  }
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
  let waiting = new AbortController();
  // Browsers allow few connections to one host, so a tab out of sight holds none.
  document.addEventListener("visibilitychange", () => waiting.abort());
  while (version !== undefined) {
    if (document.hidden) await visibilityChange();
    waiting = new AbortController();
    try {
      await request(`/live?after=${version}`, "refresh", waiting.signal);
      version = await refresh();
      find("#offline")?.setAttribute("hidden", "");
      await sleep(pause);
    } catch {
      if (waiting.signal.aborted) continue;
      await sleep(retryPause);
      find("#offline")?.toggleAttribute("hidden", version !== "");
      // No version matches this one, so the next answer comes at once.
      version = "";
    }
  }
}
