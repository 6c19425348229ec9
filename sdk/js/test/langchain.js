import { deserialize, serialize } from "node:v8";
import { AIMessage } from "@langchain/core/messages";
import { fakeModel } from "@langchain/core/testing";
import { MemorySaver } from "@langchain/langgraph";
import { decided, guard } from "countersign/langchain";
import { createAgent, tool } from "langchain";
import { z } from "zod";
import { payments } from "./app.js";

/** Calls the tool once, and then repeats what it heard. */
export function scriptedModel(order) {
  const call = { type: "tool_call", id: "call_1", name: "refund", args: { order, amount: 501 } };
  const respond = (messages) =>
    new AIMessage(messages.at(-1).type === "tool" ? messages.at(-1).text : { content: "", tool_calls: [call] });
  return fakeModel().respond(respond).respond(respond);
}

const refund = tool(({ order, amount }) => payments.refund(order, amount), {
  name: "refund",
  schema: z.object({ order: z.string(), amount: z.number() }),
});
const thread = { configurable: { thread_id: "ticket" } };

export async function start(order, options) {
  const checkpointer = new MemorySaver();
  const agent = createAgent({ model: scriptedModel(order), tools: [guard(refund, options)], checkpointer });
  const { messages } = await agent.invoke({ messages: "Refund it" }, thread);
  const { storage, writes } = checkpointer;
  return { heard: messages.at(-1).text, saved: serialize({ storage, writes }).toString("base64") };
}

export async function resume(saved, options) {
  const checkpointer = Object.assign(new MemorySaver(), deserialize(Buffer.from(saved, "base64")));
  const agent = createAgent({ model: scriptedModel(), tools: [guard(refund)], checkpointer });
  const { tasks } = await agent.graph.getState(thread);
  const command = await decided(
    tasks.flatMap((task) => task.interrupts),
    options,
  );
  return command && (await agent.invoke(command, thread)).messages.at(-1).text;
}
