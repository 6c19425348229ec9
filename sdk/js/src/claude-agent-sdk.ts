// A hook's "defer" pauses the run, but only for one call: Claude Code resumes the last that was deferred in a turn
// and drops the others. It may also ignore the answer, and would then run the call. So a second hook always answers
// "ask", which leads every guarded call that is not deferred to canUseTool. There it waits, and spends its approval.
import type {
  CanUseTool,
  HookCallback,
  HookJSONOutput,
  Options as QueryOptions,
  SDKDeferredToolUse,
} from "@anthropic-ai/claude-agent-sdk";
import { Call, isRefused, isWaiting, type Progress, type WaitOptions } from "./call.js";
import type { Options } from "./client.js";

export interface GuardOptions extends Options {
  /** The tools to guard, by names such as `Bash` or `mcp__billing__refund`. By default it is all of them. */
  tools?: readonly string[];
}

function callOf({ id, name, input }: { id: string; name: string; input: unknown }, options: Options): Call {
  const [, server = options.server, tool = name] = /^mcp__(.+?)__(.+)$/.exec(name) ?? [];
  return new Call({ ...options, server }, { tool, id, args: input });
}

function permission(permissionDecision: "ask" | "defer" | "deny", permissionDecisionReason?: string): HookJSONOutput {
  return { hookSpecificOutput: { hookEventName: "PreToolUse", permissionDecision, permissionDecisionReason } };
}

function refusal({ state, item, message }: Progress): string {
  if (state !== "succeeded") return message;
  const result = JSON.stringify(item?.result?.returned ?? null);
  return `${item?.id} has already run, once, and has not run again. Its result was: ${result}\n${message}`;
}

/**
 * Returns the options of a query with its tools behind the gate. The query's own hooks still run, but its
 * `canUseTool` and `PermissionRequest` hooks are asked only about the other tools. Resume a session only with
 * options from here.
 */
export function guard(query: QueryOptions = {}, options: GuardOptions = {}): QueryOptions {
  const guards = (name: string) => options.tools?.includes(name) ?? true;
  /** The id of the call on which each session is about to pause, or has paused. */
  const deferred = new Map<string, string>();
  const running = new Map<string, { call: Call; note: string }>();

  const ask: HookCallback = async (event) =>
    event.hook_event_name === "PreToolUse" && guards(event.tool_name) ? permission("ask") : {};

  const defer: HookCallback = async (event, _id, { signal }) => {
    if (event.hook_event_name !== "PreToolUse" || !guards(event.tool_name)) return {};
    const call = callOf({ id: event.tool_use_id, name: event.tool_name, input: event.tool_input }, options);
    const progress = await call.look(signal);
    if (deferred.get(event.session_id) === event.tool_use_id) deferred.delete(event.session_id);
    if (isRefused(progress) || progress.state === "succeeded") return permission("deny", refusal(progress));
    if (!isWaiting(progress) || deferred.has(event.session_id) || event.agent_id) return {};
    deferred.set(event.session_id, event.tool_use_id);
    return permission("defer");
  };

  const canUseTool: CanUseTool = async (name, input, context) => {
    if (!guards(name)) {
      return query.canUseTool
        ? query.canUseTool(name, input, context)
        : { behavior: "deny", message: `${name} is not among the allowed tools.` };
    }
    const call = callOf({ id: context.toolUseID, name, input }, options);
    const progress = await call.start(context.signal);
    if (progress.state !== "run" || !progress.arguments) return { behavior: "deny", message: refusal(progress) };
    if (progress.item) running.set(context.toolUseID, { call, note: progress.message });
    return { behavior: "allow", updatedInput: progress.arguments };
  };

  const finish: HookCallback = async (event) => {
    if (event.hook_event_name !== "PostToolUse" && event.hook_event_name !== "PostToolUseFailure") return {};
    const { call, note } = running.get(event.tool_use_id) ?? {};
    running.delete(event.tool_use_id);
    if (event.hook_event_name === "PostToolUse") await call?.report("succeeded", { returned: event.tool_response });
    else if (event.is_interrupt) await call?.report("unknown", { reason: event.error });
    else await call?.report("failed", { error: event.error });
    return note ? { hookSpecificOutput: { hookEventName: event.hook_event_name, additionalContext: note } } : {};
  };

  // Such a hook could answer in the place of canUseTool, and so run a call that is still held.
  const forOtherTools =
    (hook: HookCallback): HookCallback =>
    async (event, ...rest) =>
      event.hook_event_name === "PermissionRequest" && guards(event.tool_name) ? {} : hook(event, ...rest);

  const { hooks = {} } = query;
  return {
    ...query,
    allowedTools: query.allowedTools?.filter((name) => !guards(name)),
    canUseTool,
    hooks: {
      ...hooks,
      // Without onFailure, a hook that throws lets its call go ahead.
      PreToolUse: [...(hooks.PreToolUse ?? []), { hooks: [ask, defer], onFailure: "block" }],
      PermissionRequest: (hooks.PermissionRequest ?? []).map((own) => ({
        ...own,
        hooks: own.hooks.map(forOtherTools),
      })),
      PostToolUse: [...(hooks.PostToolUse ?? []), { hooks: [finish] }],
      PostToolUseFailure: [...(hooks.PostToolUseFailure ?? []), { hooks: [finish] }],
    },
  };
}

/**
 * Waits for the verdict on a result's `deferred_tool_use`, after which its session can be resumed.
 * It returns `false` if it may not wait and there is none yet. Give it the options that `guard` had.
 */
export function decided(deferred: SDKDeferredToolUse, options: Options & WaitOptions = {}): Promise<boolean> {
  return callOf(deferred, options).decided(options);
}
