import assert from "node:assert/strict";
import { mock, test } from "node:test";
import { check, guard, verifyWebhook } from "countersign";
import { payments } from "./app.js";
import { decide, expectMade, held, outcomeOf, reviewer, runExample, unreachable } from "./reviewer.js";

const tool = ({ order, amount }) => payments.refund(order, amount);
const refund = guard(tool, { name: "refund", callId: ({ order }) => order });
const decided = async (order) => (await Promise.all([refund({ order, amount: 501 }), decide(order)]))[0];

test("what passes runs, and what is denied, rejected or expired does not", async () => {
  assert.equal(await refund({ order: "pass", amount: 5 }), "refunded 5");
  assert.equal((await check("refund", { order: "deny" })).effect, "deny");
  await assert.rejects(refund({ order: "deny" }), { name: "NotRunError", state: "denied" });
  await assert.rejects(decided("reject"), { state: "rejected", message: /Too much/ });
  await assert.rejects(decided("expire"), { state: "expired" });
  expectMade("pass 5");
});

test("an edit runs once, and a failure is recorded", async () => {
  assert.deepEqual(
    [await decided("edit"), await refund({ order: "edit", amount: 501 })],
    ["refunded 10", "refunded 10"],
  );
  await assert.rejects(decided("fail"), /the bank refused/);
  assert.deepEqual([await outcomeOf("edit"), await outcomeOf("fail")], ["succeeded", "failed"]);
  expectMade("edit 10");
});

test("any arguments can be edited, but not into a number that would be rounded", async () => {
  const edit = async (order, amount) => reviewer(`${await held(order)}/modify`, { patch: { args: [order, amount] } });
  await Promise.all([guard(payments.refund)("listed", 501), edit("listed", 10)]);
  await assert.rejects(Promise.all([guard(payments.refund)("huge", 501), edit("huge", 2 ** 60)]), /too large/);
  expectMade("listed 10");
});

test("a call that is given up is withdrawn", async () => {
  const stop = new AbortController();
  const call = guard(tool, { signal: stop.signal })({ order: "abort", amount: 501 });
  const path = await held("abort");
  stop.abort();
  await assert.rejects(call, { name: "AbortError" });
  assert.equal((await reviewer(path)).item.status, "cancelled");
  expectMade();
});

test("a wait outlasts an outage and a pause", async (t) => {
  const real = fetch;
  let outages = 1;
  await reviewer("/v1/pause", {});
  t.mock.method(globalThis, "fetch", async (url, init) => {
    if (url.includes("/wait") && outages-- > 0) return new Response("Bad gateway", { status: 502 });
    if (url.endsWith("/v1/pause")) {
      expectMade();
      await reviewer("/v1/resume", {});
    }
    return real(url, init);
  });
  const call = refund({ order: "paused", amount: 501 });
  await decide("paused");
  await call;
  expectMade("paused 501");
});

test("nothing runs without a server, or with arguments that cannot be shown", async () => {
  const args = { order: "pass", amount: 5 };
  await assert.rejects(guard(tool, unreachable)(args), { code: "unavailable" });
  await assert.rejects(guard(tool, { url: process.env.COUNTERSIGN_URL })(args), { code: "unauthenticated" });
  await assert.rejects(guard(tool, { topic: "another" })(args), { code: "forbidden" });
  await assert.rejects(refund({ ...args, when: new Date() }), /"when" is not JSON/);
  expectMade();
});

test("the examples in the manual", async () => {
  await runExample("guard");
  const { body, headers } = JSON.parse(process.env.WEBHOOK);
  const { POST } = await import("./example_webhook.ts");
  assert.equal((await POST(new Request("http://localhost/", { method: "POST", body, headers }))).status, 204);
  await assert.rejects(POST(new Request("http://localhost/", { method: "POST", body })), /signature/);
});

test("a webhook counts only unchanged, fresh and with its secret", () => {
  const { body, headers } = JSON.parse(process.env.WEBHOOK);
  const secret = process.env.WEBHOOK_SECRET;
  assert.equal(verifyWebhook(Buffer.from(body), headers, secret).type, "test");
  assert.throws(() => verifyWebhook(`${body} `, headers, secret), /signature/);
  assert.throws(() => verifyWebhook(body, headers, `whsec_${"A".repeat(44)}`), /signature/);
  assert.throws(() => verifyWebhook(body, headers, undefined), /secret must be/);
  mock.timers.enable({ apis: ["Date"], now: Date.now() + 6 * 60_000 });
  assert.throws(() => verifyWebhook(body, headers, secret), /five minutes/);
});
