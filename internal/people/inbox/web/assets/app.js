// Adds comfort to pages that work without it.

import { startKeys } from "./keys.js";
import { startList } from "./list.js";
import { startLive } from "./live.js";
import { find, hit } from "./page.js";
import { startPasskeys } from "./passkey.js";

/** How long good news stays on the screen, in milliseconds. */
const noticeLife = 8000;

document.documentElement.classList.add("js");

const zone = encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone);
// biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API exists only in secure contexts
document.cookie = `countersign_zone=${zone}; path=/; max-age=31536000; samesite=lax`;

document.addEventListener("click", (event) => {
  // The second click of a double click could land on the next item's button.
  if (event.detail > 1 && hit(event, ".verdict button")) event.preventDefault();
  if (!hit(event, ".menu")) find(".menu")?.removeAttribute("open");
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") find(".menu")?.removeAttribute("open");
});

// The sign-in page keeps its notice, which says what to do next.
if (find("#keys")) setTimeout(() => find(".notice.done:not(:hover, :focus-within)")?.remove(), noticeLife);

startList();
startKeys();
startPasskeys();
startLive();
