// node claude-agent-sdk.js start|resume
//
// Each query starts Claude Code, which is slow, so one session meets every case.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import { createSdkMcpServer, query, tool } from "@anthropic-ai/claude-agent-sdk";
import { decided, guard } from "countersign/claude-agent-sdk";
import { z } from "zod";
import { billing, payments, useBilling } from "./app.js";
import { decide, expectMade, outcomeOf, runExample, unreachable } from "./reviewer.js";

const name = "mcp__billing__refund";
/** The orders that the model refunds in one turn unless it has done so, and its last request. */
let turn = [];
let heard = "";

const model = createServer(async (request, response) => {
  const { messages = [], tools = [] } = request.method === "POST" ? await json(request) : {};
  if (tools.length > 0) heard = JSON.stringify(messages);
  const orders = tools.length > 0 && turn.length > 0 && !heard.includes(`toolu_${turn[0]}`) ? turn : undefined;
  const send = (type, rest) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`);
  const usage = { input_tokens: 1, output_tokens: 1 };
  response.setHeader("content-type", "text/event-stream");
  send("message_start", {
    message: { id: crypto.randomUUID(), role: "assistant", model: "scripted", content: [], usage },
  });
  for (const [index, order] of (orders ?? [undefined]).entries()) {
    const [block, delta] = order
      ? [
          { type: "tool_use", id: `toolu_${order}`, name, input: {} },
          { type: "input_json_delta", partial_json: JSON.stringify({ order, amount: 501 }) },
        ]
      : [
          { type: "text", text: "" },
          { type: "text_delta", text: "Done." },
        ];
    send("content_block_start", { index, content_block: block });
    send("content_block_delta", { index, delta });
    send("content_block_stop", { index });
  }
  send("message_delta", { delta: { stop_reason: orders ? "tool_use" : "end_turn" }, usage });
  send("message_stop");
  response.end();
})
  .listen(0, "127.0.0.1")
  .unref();
await once(model, "listening");
process.env.ANTHROPIC_BASE_URL = `http://127.0.0.1:${model.address().port}`;

const refund = tool("refund", "Refund", { order: z.string(), amount: z.number() }, async ({ order, amount }) => ({
  content: [{ type: "text", text: await payments.refund(order, amount) }],
}));
useBilling(createSdkMcpServer({ name: "billing", tools: [refund], alwaysLoad: true }));

async function run(settings) {
  // With its server allowed outright, and a hook that permits anything, only the gate stands in its way.
  const permit = async () => ({
    hookSpecificOutput: { hookEventName: "PermissionRequest", decision: { behavior: "allow" } },
  });
  const hooks = { PermissionRequest: [{ hooks: [permit] }] };
  const guarded = guard(
    { mcpServers: { billing }, tools: [], allowedTools: ["mcp__billing"], hooks, ...settings },
    { tools: [name] },
  );
  let result;
  for await (const message of query({ prompt: settings.resume ? "" : "Refund them", options: guarded }))
    result = message;
  return result;
}

if (process.argv[2] === "start") {
  // The first of a turn's held calls is deferred, and the others wait in this process.
  const others = ["approve", "reject", "expire", "fail"];
  turn = ["pass", "deny", "edit", ...others];
  others.forEach(decide);
  const result = await run({});
  expectMade("approve 501", "pass 501");
  writeFileSync("claude.json", JSON.stringify(result));
  process.kill(process.pid, "SIGKILL");
}

const { session_id: resume, deferred_tool_use: deferred } = JSON.parse(readFileSync("claude.json"));
assert.equal(await decided(deferred, { wait: false }), false);
await Promise.all([decided(deferred), decide("edit")]);
await run({ resume, forkSession: true });
for (const words of [/policy denied/, /refunded 10/, /modified.*amount.{1,4}10/, /Too much/, /expired/])
  assert.match(heard, words);
expectMade("edit 10");
assert.deepEqual([await outcomeOf("edit"), await outcomeOf("fail")], ["succeeded", "failed"]);

// The second resume goes on to a call for which the server does not answer.
const real = fetch;
globalThis.fetch = (url, init) => real(init.body?.includes("offline") ? unreachable.url : url, init);
turn = ["offline"];
await run({ resume, forkSession: true });
assert.match(heard, /already run.*refunded 10/);
assert.match(heard, /"is_error":true,"tool_use_id":"toolu_offline"/);
expectMade();

turn = ["A-1042"];
await runExample("claude-agent-sdk");
