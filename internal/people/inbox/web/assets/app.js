// Adds comfort to pages that work without it.

import { startClicks } from "./clicks.js";
import { startDrafts } from "./drafts.js";
import { startKeys } from "./keys.js";
import { startList } from "./list.js";
import { startLive } from "./live.js";
import { find, hit } from "./page.js";
import { startPasskeys } from "./passkey.js";
import { startPlace } from "./place.js";

/** How long good news stays on the screen, in milliseconds. */
const noticeLife = 8000;

startClicks();
document.documentElement.classList.add("js");

const zone = encodeURIComponent(Intl.DateTimeFormat().resolvedOptions().timeZone);
// biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API exists only in secure contexts
document.cookie = `countersign_zone=${zone}; path=/; max-age=31536000; samesite=lax`;

document.addEventListener("click", (event) => {
  if (!hit(event, ".menu")) find(".menu")?.removeAttribute("open");
  if (!hit(event, ".notice .close")) return;
  event.preventDefault();
  find("#notice")?.remove();
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") find(".menu")?.removeAttribute("open");
});

// A page that Back takes from the browser's memory is out of date, and its forms have been sent.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());

// The sign-in page keeps its notice, which says what to do next.
const fleeting = ".notice.done:not(:hover, :focus-within, :has(.close))";
if (find("#keys")) setTimeout(() => find(fleeting)?.remove(), noticeLife);

startDrafts();
startPlace();
startList();
startKeys();
startPasskeys();
startLive();
