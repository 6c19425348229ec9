// node adapter.js FRAMEWORK start|resume
//
// The first process starts a run for each order, saves it and is killed. The second resumes each of them twice.
// A framework's module has start and resume, which return what was saved or else what the model heard.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { useModel } from "./app.js";
import { decide, expectMade, held, outcomeOf, reviewer, runExample, unreachable } from "./reviewer.js";

const [name, phase] = process.argv.slice(2);
const framework = await import(`./${name}.js`);
const expected = {
  approve: /refunded 501/,
  edit: /refunded 10.*modified.*amount.{1,4}10/s,
  reject: /rejected.*Too much/s,
  expire: /expired/,
  fail: /the bank refused|An error occurred/,
};

if (phase === "start") {
  assert.match((await framework.start("pass")).heard, /refunded 501/);
  assert.match((await framework.start("deny")).heard, /policy denied/);
  assert.match(await framework.start("pass", unreachable).then(({ heard }) => heard, String), /unavailable/);
  const saved = {};
  for (const order of Object.keys(expected)) saved[order] = (await framework.start(order)).saved;
  expectMade("pass 501");
  writeFileSync(`${name}.json`, JSON.stringify(saved));
  process.kill(process.pid, "SIGKILL");
}

const saved = JSON.parse(readFileSync(`${name}.json`));
assert.equal(await framework.resume(saved.edit, { wait: false }), undefined);
assert.match((await reviewer(`${await held("edit")}/modify`, { patch: { amount: "ten" } })).detail, /amount: type/);
for (const [order, heard] of Object.entries(expected)) {
  const [first] = await Promise.all([framework.resume(saved[order]), decide(order)]);
  assert.match(first, heard);
  assert.match(await framework.resume(saved[order]), order === "fail" ? /already run/ : heard);
}
expectMade("approve 501", "edit 10");
assert.deepEqual([await outcomeOf("edit"), await outcomeOf("fail")], ["succeeded", "failed"]);

// The same call, under the same id, in another conversation is held anew.
const other = await framework.start("approve", { conversation: "another" });
assert.doesNotMatch(other.heard ?? "", /refunded/);
expectMade();

useModel(framework.scriptedModel("A-1042"));
await runExample(name);
