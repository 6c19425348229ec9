// What the other scripts share: finding elements and fetching the server's pages.

/**
 * @param {string} selector
 * @param {ParentNode | null} [within]
 * @returns {HTMLElement | null}
 */
export const find = (selector, within = document) => within?.querySelector(selector) ?? null;

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 * @returns {HTMLElement[]}
 */
export const findAll = (selector, within = document) => Array.from(within.querySelectorAll(selector));

/**
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null} the event's target or its nearest ancestor that matches
 */
export const hit = (event, selector) => (event.target instanceof Element ? event.target.closest(selector) : null);

/** @param {MouseEvent} event */
export const isPlainClick = (event) => !(event.ctrlKey || event.metaKey || event.shiftKey || event.altKey);

/**
 * Asks the server on the script's behalf. A refresh leaves out an item's content.
 * @param {string} address
 * @param {"show" | "refresh"} purpose
 * @param {AbortSignal} [signal]
 */
export async function fetchPage(address, purpose, signal) {
  const response = await fetch(address, { headers: { "Countersign-Fetch": purpose }, signal });
  if (response.status === 401) location.assign(location.href);
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

/**
 * @template T
 * @param {() => T} use
 */
function ifStored(use) {
  try {
    return use();
  } catch {
    // Storage is full or turned off, which must not stop a verdict.
    return null;
  }
}

/** What this tab remembers from page to page, until it is closed. */
export const memory = {
  /** @param {string} key */
  get: (key) => ifStored(() => sessionStorage.getItem(key)),
  /** @type {(key: string, value: string) => unknown} */
  set: (key, value) => ifStored(() => sessionStorage.setItem(key, value)),
  /** @param {string} key */
  remove: (key) => ifStored(() => sessionStorage.removeItem(key)),
  keys: () => ifStored(() => Object.keys(sessionStorage)) ?? [],
};

/**
 * Focuses the button of a verdict that the reader has chosen but not yet given. See keys.js.
 * @param {HTMLElement | null} button
 */
export function aim(button) {
  find("[data-aimed]")?.removeAttribute("data-aimed");
  button?.setAttribute("data-aimed", "");
  button?.focus();
}
