// The Go tests run this folder against the installed package and a real server, whose rules are in e2e/sdk_test.go.
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { payments } from "./app.js";

export const unreachable = { url: process.env.DEAD_URL, token: "t" };

export async function reviewer(path, body) {
  const headers = { authorization: `Bearer ${process.env.REVIEWER_TOKEN}` };
  const method = body ? "POST" : "GET";
  return (await fetch(process.env.COUNTERSIGN_URL + path, { method, headers, body: JSON.stringify(body) })).json();
}

/** Returns the path of the newest call for an order, once there is one. */
export async function held(order) {
  for (;;) {
    const item = (await reviewer("/v1/history")).items.find(
      ({ content }) => (content.order ?? content.args?.[0]) === order,
    );
    if (item) return `/v1/items/${item.id}`;
    await sleep(200);
  }
}

/** Does to an order's call what the order's name says. */
export async function decide(order) {
  const path = await held(order);
  if (order === "expire") return reviewer(`${path}/wait`);
  if (order === "reject") return reviewer(`${path}/reject`, { reviewer_note: "Too much." });
  if (order === "edit" || order === "A-1042") return reviewer(`${path}/modify`, { patch: { amount: 10 } });
  return reviewer(`${path}/approve`, {});
}

export async function outcomeOf(order) {
  return (await reviewer(await held(order))).item.outcome;
}

/** Checks which refunds were made since the last check. */
export function expectMade(...refunds) {
  assert.deepEqual(payments.made.splice(0).sort(), refunds);
}

/** Runs an example of the manual, in which a reviewer changes 501 to 10. */
export async function runExample(name) {
  await Promise.all([import(`./example_${name}.ts`), decide("A-1042")]);
  expectMade("A-1042 10");
}
