import { generateText, isStepCount, tool } from "ai";
import { MockLanguageModelV4 } from "ai/test";
import { decided, guard } from "countersign/ai";
import { z } from "zod";
import { payments } from "./app.js";

/** Calls the tool once, and then repeats what it heard. */
export function scriptedModel(order) {
  return new MockLanguageModelV4({
    async doGenerate({ prompt }) {
      const heard = prompt.filter(({ role }) => role === "tool");
      const call = {
        type: "tool-call",
        toolCallId: "call_1",
        toolName: "refund",
        input: JSON.stringify({ order, amount: 501 }),
      };
      return {
        content: [heard.length > 0 ? { type: "text", text: JSON.stringify(heard) } : call],
        finishReason: { unified: heard.length > 0 ? "stop" : "tool-calls" },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      };
    },
  });
}

const refund = tool({
  inputSchema: z.object({ order: z.string(), amount: z.number() }),
  execute: ({ order, amount }) => payments.refund(order, amount),
});
const settings = { stopWhen: isStepCount(3), experimental_toolApprovalSecret: "signs the approval requests" };

export async function start(order, options) {
  const messages = [{ role: "user", content: "Refund it" }];
  const result = await generateText({
    model: scriptedModel(order),
    messages,
    ...settings,
    ...guard({ refund }, options),
  });
  return { heard: result.text, saved: JSON.stringify([...messages, ...result.responseMessages]) };
}

export async function resume(saved, options) {
  const guarded = guard({ refund });
  const messages = await decided(guarded, JSON.parse(saved), options);
  return messages && (await generateText({ model: scriptedModel(), messages, ...settings, ...guarded })).text;
}
