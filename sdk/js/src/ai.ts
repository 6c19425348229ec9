// The framework's approval only pauses the run. It cannot edit arguments, and messages that are sent
// twice run their tools twice, so whether and with what a tool runs is settled as it starts.
import { asSchema, type ModelMessage, type Tool, type ToolApprovalStatus, type ToolSet } from "ai";
import { allDecided, Call, isRefused, isWaiting, type WaitOptions, withNote } from "./call.js";
import type { Options } from "./client.js";
import { portableSchema } from "./json.js";

interface ToolCall {
  toolCallId: string;
  toolName: string;
  input: unknown;
}

/** Settings to spread into those of `generateText`, `streamText` or an agent. */
export interface Guarded<Tools extends ToolSet> {
  tools: Tools;
  toolApproval: (request: { toolCall: ToolCall }) => Promise<ToolApprovalStatus>;
}

const callOf = Symbol("countersign.callOf");
type GuardedTool = Tool & { [callOf]?: (id: string, args: unknown) => Promise<Call> };

/** Puts tools behind the gate. Countersign's rules take the place of their `needsApproval`. */
export function guard<Tools extends ToolSet>(tools: Tools, options: Options = {}): Guarded<Tools> {
  const entries = Object.entries(tools).map(([name, tool]) => [name, guardedTool(name, tool as Tool, options)]);
  const guarded: Tools = Object.fromEntries(entries);
  return {
    tools: guarded,
    async toolApproval({ toolCall }) {
      const progress = await (await callIn(guarded, toolCall))?.look();
      if (progress && isWaiting(progress)) return { type: "user-approval", reason: progress.message };
      return progress && isRefused(progress) ? { type: "denied", reason: progress.message } : undefined;
    },
  };
}

function callIn(tools: ToolSet, { toolName, toolCallId, input }: ToolCall): Promise<Call> | undefined {
  return (tools[toolName] as GuardedTool | undefined)?.[callOf]?.(toolCallId, input);
}

function guardedTool(name: string, tool: Tool, options: Options): GuardedTool {
  const { execute, toModelOutput } = tool;
  if (!execute) throw new TypeError(`the tool ${name} has no execute, so it runs elsewhere and cannot be guarded`);
  const schema = asSchema(tool.inputSchema);
  const call = async (id: string, args: unknown) =>
    new Call(options, { tool: name, id, args, schema: portableSchema(await schema.jsonSchema) });
  /** What reviewers changed or noted, by call id, until the model has been told. */
  const notes = new Map<string, string>();
  const guarded: Pick<Tool, "execute" | "toModelOutput"> = {
    async execute(input, context) {
      const make = async (approved: object) => {
        // The input has been through the schema's transforms, so an edit is checked and not transformed again.
        const checked =
          JSON.stringify(approved) === JSON.stringify(input) ? undefined : await schema.validate?.(approved);
        if (checked?.success === false) throw checked.error;
        return lastOf(await execute.call(tool, approved, context));
      };
      const { output, note } = await (await call(context.toolCallId, input)).run(make, context.abortSignal);
      if (note) notes.set(context.toolCallId, note);
      return output;
    },
    async toModelOutput(result) {
      const note = notes.get(result.toolCallId);
      notes.delete(result.toolCallId);
      const output = result.output ?? null;
      const shown = (await toModelOutput?.(result)) ?? {
        type: typeof output === "string" ? "text" : "json",
        value: output,
      };
      if (note && shown.type === "content") return { ...shown, value: [...shown.value, { type: "text", text: note }] };
      return note && "value" in shown ? { type: "text", value: withNote(shown.value, note) } : shown;
    },
  };
  return { ...tool, ...guarded, needsApproval: undefined, [callOf]: call } as GuardedTool;
}

/** A tool that streams has not ended until its last value, which is its result. */
async function lastOf(output: unknown): Promise<unknown> {
  if (!(Symbol.asyncIterator in Object(output))) return output;
  let last: unknown;
  for await (const value of output as AsyncIterable<unknown>) last = value;
  return last;
}

/**
 * Waits for the verdicts on the guarded calls at the end of `messages`, and returns the messages with which
 * the run goes on. It returns `undefined` if it may not wait and one is undecided.
 */
export async function decided(
  guarded: { tools: ToolSet },
  messages: ModelMessage[],
  options?: WaitOptions,
): Promise<ModelMessage[] | undefined> {
  const turn = messages.slice(messages.findLastIndex((message) => message.role === "assistant"));
  const parts = turn.flatMap((message) => (typeof message.content === "string" ? [] : [...message.content]));
  const calls = new Map<string, Call>();
  for (const request of parts.filter((part) => part.type === "tool-approval-request")) {
    const answered = parts.some(
      (part) => part.type === "tool-approval-response" && part.approvalId === request.approvalId,
    );
    const toolCall = parts.find((part) => part.type === "tool-call" && part.toolCallId === request.toolCallId);
    const call = !answered && toolCall?.type === "tool-call" && (await callIn(guarded.tools, toolCall));
    if (call) calls.set(request.approvalId, call);
  }
  if (!(await allDecided([...calls.values()], options))) return undefined;
  // A call that was rejected is answered too: toolApproval then denies it, with the note.
  const content = [...calls.keys()].map((approvalId) => ({
    type: "tool-approval-response" as const,
    approvalId,
    approved: true,
  }));
  return content.length > 0 ? [...messages, { role: "tool", content }] : messages;
}
