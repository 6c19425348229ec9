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
export async function request(address, purpose, signal) {
  const response = await fetch(address, { headers: { "Countersign-Fetch": purpose }, signal });
  if (response.status === 401) location.assign(location.href);
  if (!response.ok) throw new Error(`${address}: ${response.status}`);
  return response;
}

/**
 * @param {string} address
 * @param {"show" | "refresh"} purpose
 */
export async function fetchPage(address, purpose) {
  const response = await request(address, purpose);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}
