import { Agent, RunState, run, setTracingDisabled } from "@openai/agents";
import { assistantMessage, functionCall, modelResponder, ScriptedModel } from "@openai/agents/testing";
import { decided, guard } from "countersign/openai-agents";
import { z } from "zod";
import { payments } from "./app.js";

setTracingDisabled(true);

/** Calls the tool once, and then repeats what it heard. */
export function scriptedModel(order) {
  const respond = modelResponder(({ request }) => {
    const heard = [request.input].flat().find((item) => item.type === "function_call_result");
    const call = functionCall("refund", { order, amount: 501 }, { callId: "call_1" });
    return [heard ? assistantMessage(JSON.stringify(heard.output)) : call];
  });
  return new ScriptedModel([respond, respond]);
}

function agentFor(order, options) {
  // The server cannot read this pattern, which must not keep a reviewer from editing.
  const parameters = z.object({ order: z.string().regex(/^(?!-)/), amount: z.number() });
  const execute = ({ order, amount }) => payments.refund(order, amount);
  const tools = [guard({ name: "refund", description: "Refund", parameters, execute }, options)];
  return new Agent({ name: "support", model: scriptedModel(order), tools });
}

export async function start(order, options) {
  const result = await run(agentFor(order, options), "Refund it");
  return result.interruptions.length > 0 ? { saved: result.state.toString() } : { heard: result.finalOutput };
}

export async function resume(saved, options) {
  const agent = agentFor();
  const state = await RunState.fromString(agent, saved);
  return (await decided(state, options)) ? (await run(agent, state)).finalOutput : undefined;
}
