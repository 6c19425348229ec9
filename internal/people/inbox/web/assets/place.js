// Brings a reader back to where they had scrolled: in a list that they return to, and on a page whose form
// they have just sent.

import { find, hit, memory } from "./page.js";

/** @param {string} address */
function keyOf(address) {
  const { pathname, searchParams } = new URL(address, location.href);
  for (const name of ["item", "limit", "form", "back"]) searchParams.delete(name);
  return `place ${pathname}?${searchParams}`;
}

export function startPlace() {
  const list = find("#list");
  const key = keyOf(location.href);
  let afresh = "";
  // The links at the top of a page start their list from its beginning.
  document.addEventListener("click", (event) => {
    const link = hit(event, ".top a, .topics a")?.getAttribute("href");
    afresh = link ? keyOf(link) : "";
  });
  window.addEventListener("pagehide", () => {
    memory.set(key, `${scrollY} ${list?.scrollTop ?? 0}`);
    memory.remove(afresh);
  });

  const returning = (list || find(".records")) && document.referrer.startsWith(location.origin);
  const saved = memory.get(key);
  if (!saved || !(returning || "finished" in document.body.dataset)) return;
  const [page = 0, inList = 0] = saved.split(" ").map(Number);
  scrollTo(0, page);
  list?.scrollTo(0, inList);
}
