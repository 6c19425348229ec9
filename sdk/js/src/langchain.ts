// An interrupt only pauses the run. A node starts over when it is resumed, and a checkpoint can be
// resumed twice, so whether and with what a tool runs is settled as it starts.
import { randomUUID } from "node:crypto";
import { ToolMessage } from "@langchain/core/messages";
import type { StructuredToolInterface, ToolRunnableConfig } from "@langchain/core/tools";
import { toJsonSchema } from "@langchain/core/utils/json_schema";
import { Command, type Interrupt, interrupt } from "@langchain/langgraph";
import { Call, isWaiting, NotRunError, type WaitOptions, withNote } from "./call.js";
import type { JsonObject, Options } from "./client.js";
import { portableSchema } from "./json.js";

/** The value of an interrupt, under the key `countersign`. It has no token, since it is saved with the checkpoint. */
export interface HeldCall {
  /** The item's id, such as `ACT-A7B3F9`. */
  item?: string;
  topic?: string;
  server?: string;
  conversation?: string;
  tool: string;
  id: string;
  args: unknown;
  schema: JsonObject;
}

/** Puts a tool behind the gate. A held call interrupts its graph, which therefore needs a checkpointer. */
export function guard<Tool extends StructuredToolInterface>(tool: Tool, options: Options = {}): Tool {
  const schema = portableSchema(toJsonSchema(tool.schema));
  async function invoke(input: JsonObject, config?: ToolRunnableConfig): Promise<unknown> {
    const toolCallId = input?.type === "tool_call" ? (input.id as string | undefined) : undefined;
    if (toolCallId === undefined) {
      // With no id the call could not be found again after an interrupt, so it waits where it is.
      const args = input?.type === "tool_call" ? input.args : input;
      const call = new Call(options, { tool: tool.name, id: randomUUID(), args, schema });
      return (await call.run((approved) => tool.invoke(approved, config), config?.signal)).output;
    }
    // Some models count their calls from the same number in every thread.
    const id = [config?.configurable?.thread_id, toolCallId].join(" ");
    const held: HeldCall = {
      topic: options.topic,
      server: options.server,
      conversation: options.conversation,
      tool: tool.name,
      id,
      args: input.args,
      schema,
    };
    const call = new Call(options, held);
    for (let progress = await call.look(); isWaiting(progress); progress = await call.look()) {
      interrupt({ countersign: { ...held, item: progress.item?.id } });
    }
    return runAsMessage(call, { tool_call_id: toolCallId, name: tool.name }, config?.signal, (args) =>
      tool.invoke({ ...input, args } as never, config),
    );
  }
  // The deprecated call would otherwise be a way around the gate.
  return Object.assign(Object.create(tool), { invoke, call: invoke });
}

async function runAsMessage(
  call: Call,
  names: { tool_call_id: string; name: string },
  signal: AbortSignal | undefined,
  make: (args: JsonObject) => Promise<unknown>,
): Promise<unknown> {
  let answer: unknown;
  try {
    const { output, note } = await call.run(async (args) => {
      answer = await make(args);
      // Only a message's content is recorded, and given to a second resume.
      return ToolMessage.isInstance(answer) ? answer.content : "The tool has run.";
    }, signal);
    const message = answer ?? new ToolMessage({ ...names, content: output, status: "success" });
    if (note && ToolMessage.isInstance(message)) {
      const { content } = message;
      message.content = Array.isArray(content) ? [...content, { type: "text", text: note }] : withNote(content, note);
    }
    return message;
  } catch (error) {
    if (error instanceof NotRunError) return new ToolMessage({ ...names, content: error.message, status: "error" });
    throw error;
  }
}

/**
 * Waits for the verdicts on a paused graph's guarded calls, and returns the command that resumes them.
 * It returns `undefined` if it may not wait and one is undecided, or if none of the interrupts is a guarded call's.
 */
export async function decided(
  interrupts: Interrupt[] | undefined,
  options: Pick<Options, "url" | "token"> & WaitOptions = {},
): Promise<Command<Record<string, true>, never, never> | undefined> {
  const resume: Record<string, true> = {};
  for (const { id, value } of interrupts ?? []) {
    const held: HeldCall | undefined = value?.countersign;
    if (!held || !id) continue;
    const call = new Call(
      { ...options, topic: held.topic, server: held.server, conversation: held.conversation },
      held,
    );
    if (!(await call.decided(options))) return undefined;
    resume[id] = true;
  }
  return Object.keys(resume).length > 0 ? new Command({ resume }) : undefined;
}
