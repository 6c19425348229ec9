// The server acts once on a form that is sent twice. But the second half of a double click can also land on
// whatever the first half brought up, such as Resume in the place of Pause. This drops that click.

import { hit, memory } from "./page.js";

/** Clicks this close, in milliseconds and in pixels, are one double click. */
const within = 500;
const reach = 4;

/** @param {MouseEvent} event */
function dropSecondClick(event) {
  // A key that presses a button makes a click with no count.
  if (event.detail === 0) return;
  const now = performance.timeOrigin + event.timeStamp;
  const [at = 0, x = 0, y = 0] = (memory.get("click") ?? "").split(" ").map(Number);
  const inPlace = Math.hypot(event.screenX - x, event.screenY - y) <= reach;
  if (inPlace && (Math.abs(now - at) < within || event.detail > 1)) {
    event.preventDefault();
    event.stopImmediatePropagation();
  } else if (hit(event, "a, button")) {
    memory.set("click", `${now} ${event.screenX} ${event.screenY}`);
  }
}

export function startClicks() {
  window.addEventListener("click", dropSecondClick, { capture: true });
}
