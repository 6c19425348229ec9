// The framework's approval only pauses the run. It cannot edit arguments, and a state that is resumed
// twice runs its tools twice, so whether and with what a tool runs is settled as it starts.
import { randomUUID } from "node:crypto";
import {
  type Agent,
  type FunctionTool,
  type RunContext,
  type RunState,
  type ToolInputParameters,
  type ToolOptions,
  type ToolOutputSchema,
  tool,
} from "@openai/agents";
import { Call, isWaiting, NotRunError, type WaitOptions, withNote } from "./call.js";
import type { Options } from "./client.js";
import { portableSchema } from "./json.js";

/** Kept on a guarded tool, so that it survives the copies that the framework makes. */
const callOf = Symbol("countersign.callOf");
type Guarded = FunctionTool & { [callOf]?: (id: string, args: unknown) => Call };

type Definition = Parameters<typeof tool>[0];

/**
 * Takes the place of the framework's `tool`, for one that is behind the gate.
 * Countersign's rules take the place of its `needsApproval`.
 */
export function guard<
  Input extends ToolInputParameters = undefined,
  Context = unknown,
  Output extends ToolOutputSchema | undefined = undefined,
>(definition: ToolOptions<Input, Context, Output>, options: Options = {}): FunctionTool<Context, Input, unknown> {
  if (typeof definition.execute !== "function") throw new TypeError("guard takes what tool would take, not a tool");
  return guardedTool(definition as unknown as Definition, options) as FunctionTool<Context, Input, unknown>;
}

function guardedTool(definition: Definition, options: Options): Guarded {
  // The inner tool parses the approved arguments, and lets errors out so that they are recorded.
  const inner = tool({ ...definition, errorFunction: null, timeoutMs: undefined } as Definition);
  const schema = portableSchema(inner.parameters);
  const call = (id: string, args: unknown) => new Call(options, { tool: inner.name, id, args, schema });
  const execute = async (args: unknown, context: RunContext, details?: Parameters<FunctionTool["invoke"]>[2]) => {
    const make = (approved: object) => inner.invoke(context, JSON.stringify(approved), details);
    try {
      const { output, note } = await call(details?.toolCall?.callId ?? randomUUID(), args).run(make, details?.signal);
      return note && !inner.outputSchema && !isMedia(output) ? withNote(output, note) : output;
    } catch (error) {
      // The framework's own words for an error tell the model to try again.
      if (error instanceof NotRunError && !inner.outputSchema) return error.message;
      throw error;
    }
  };
  const outer = tool({
    ...definition,
    name: inner.name,
    parameters: inner.parameters,
    outputSchema: inner.outputSchema,
    needsApproval: async (_context: unknown, args: unknown, id?: string) =>
      id !== undefined && isWaiting(await call(id, args).look()),
    execute,
  } as Definition);
  return { ...outer, [callOf]: call } as Guarded;
}

function isMedia(output: unknown): boolean {
  return [output].flat().some((part) => ["image", "file"].includes((part as { type: string } | null)?.type ?? ""));
}

/**
 * Waits for the verdicts on a paused run's guarded calls, and readies `state` to be run again.
 * It returns `false` if it may not wait and one is undecided. Other tools' interruptions are left as they are.
 */
export async function decided<Context>(
  // biome-ignore lint/suspicious/noExplicitAny: the framework's own bound for an agent
  state: RunState<Context, Agent<any, any>>,
  options?: WaitOptions,
): Promise<boolean> {
  for (const interruption of state.getInterruptions()) {
    const { agent, rawItem } = interruption;
    if (rawItem.type !== "function_call") continue;
    const guarded = agent.tools.find((candidate) => candidate.name === rawItem.name) as Guarded | undefined;
    const call = guarded?.[callOf]?.(rawItem.callId, JSON.parse(rawItem.arguments));
    if (!call) continue;
    if (!(await call.decided(options))) return false;
    state.approve(interruption);
  }
  return true;
}
