import { setTimeout as sleep } from "node:timers/promises";
import { CountersignError, isTransient, type JsonObject, type Options, request } from "./client.js";
import { copyArguments, inexactNumbers } from "./json.js";

/** The part of an item that the SDK reads. The HTTP API describes the rest. */
export interface Item {
  id: string;
  topic: string;
  reviewer_note: string | null;
  expires_at: string | null;
  run_by?: string;
  result: { returned?: unknown } | null;
}

/** Why a call does not run. With `succeeded`, `failed`, `running` and `unknown`, it was started before. */
export type Ending =
  | ("denied" | "rejected" | "expired" | "cancelled" | "lapsed" | "stale")
  | ("succeeded" | "failed" | "running" | "unknown");

/** The server's answer to an attempt at a call. */
export interface Progress {
  state: "run" | "ready" | "pending" | "paused" | Ending;
  arguments?: JsonObject;
  item?: Item;
  /** For the model: why the call does not run or, if it does, what the reviewer changed or noted. */
  message: string;
}

/** A guarded function was not called. The message is written for a model, and has the reviewer's note. */
export class NotRunError extends Error {
  override name = "NotRunError";
  readonly state: Ending;
  readonly item: Item | undefined;

  constructor(progress: Progress) {
    super(progress.message);
    this.state = progress.state as Ending;
    this.item = progress.item;
  }
}

/** Says how to wait for verdicts. */
export interface WaitOptions {
  /** With `false`, it only looks. */
  wait?: boolean;
  /** Ends the wait. The calls stay held. */
  signal?: AbortSignal;
}

export const defaultTopic = "app";
/** Below the time after which proxies commonly end a quiet request. */
const pollSeconds = 25;
const retryMs = 2000;
const largestResult = 4 << 20;

export function isWaiting(progress: Progress): boolean {
  return progress.state === "pending" || progress.state === "paused";
}

/** Reports whether a call has ended with no result to give. */
export function isRefused(progress: Progress): boolean {
  return !isWaiting(progress) && !["run", "ready", "succeeded"].includes(progress.state);
}

/** One call of a tool. Its state is the server's, so any process can take it up again by its id and arguments. */
export class Call {
  readonly #options: Options;
  readonly #body;
  #item: Item | undefined;

  constructor(options: Options, call: { tool: string; id: string; args: unknown; schema?: JsonObject }) {
    this.#options = options;
    this.#body = {
      topic: options.topic ?? defaultTopic,
      server: options.server,
      tool: call.tool,
      call_id: options.conversation === undefined ? call.id : `${options.conversation} ${call.id}`,
      arguments: copyArguments(call.args),
      schema: call.schema,
    };
  }

  /** Says where the call stands, and has it held if the rules say so. It spends no approval. */
  look(signal?: AbortSignal): Promise<Progress> {
    return this.#attempt(false, signal);
  }

  /** Reports whether the run can go on, to make the call or to hear why not. */
  async decided({ wait = true, signal }: WaitOptions = {}): Promise<boolean> {
    return !isWaiting(await (wait ? this.#follow(false, signal) : this.look(signal)));
  }

  /** Waits for the verdict and spends it. After the state `run`, make the call and then {@link report}. */
  async start(signal?: AbortSignal): Promise<Progress> {
    const progress = await this.#follow(true, signal);
    const asked = inexactNumbers(this.#body.arguments);
    if (inexactNumbers(progress.arguments).some((number) => !asked.includes(number))) {
      const problem = "an edit has a number too large for JavaScript to hold exactly, so the tool has not run";
      await this.report("failed", { error: problem });
      throw new CountersignError("invalid_argument", problem);
    }
    return progress;
  }

  /** Makes the call once it may, or returns what it returned before. It throws {@link NotRunError} otherwise. */
  async run<Output>(
    make: (args: JsonObject) => Output | PromiseLike<Output>,
    signal?: AbortSignal,
  ): Promise<{ output: Output; note: string }> {
    const progress = await this.start(signal);
    const { state, item, message: note } = progress;
    if (state === "succeeded") {
      if (item?.result) return { output: item.result.returned as Output, note };
      throw new NotRunError({ ...progress, message: `${item?.id} has already run, and its result was not kept.` });
    }
    if (state !== "run" || !progress.arguments) throw new NotRunError(progress);
    let output: Output;
    try {
      output = await make(progress.arguments);
    } catch (error) {
      // A call that was cut short may have taken effect.
      const cutShort = error instanceof Error && ["AbortError", "TimeoutError"].includes(error.name);
      await this.report(cutShort ? "unknown" : "failed", { [cutShort ? "reason" : "error"]: String(error) });
      throw error;
    }
    await this.report("succeeded", { returned: output });
    return { output, note };
  }

  /** Records how a held call ended. It never throws: without a report, the outcome becomes unknown. */
  async report(outcome: "succeeded" | "failed" | "unknown", result: JsonObject): Promise<void> {
    if (!this.#item) return;
    const what = { path: `/v1/guard/${this.#item.id}/finish`, expected: "item" } as const;
    let kept = storable(result);
    for (let tries = 0; tries < 3; tries++) {
      try {
        await request(this.#options, { ...what, body: { topic: this.#item.topic, outcome, result: kept } });
        return;
      } catch (error) {
        if (isTransient(error)) await sleep(retryMs);
        else kept = undefined;
      }
    }
  }

  /** Withdraws the call if it is held and has not started. It never throws: the item would only expire instead. */
  async withdraw(): Promise<void> {
    if (!this.#item) return;
    const what = { path: `/v1/items/${this.#item.id}/cancel`, body: { topic: this.#item.topic } };
    await request(this.#options, { ...what, expected: "item" }).catch(() => {});
  }

  async #attempt(start: boolean, signal?: AbortSignal): Promise<Progress> {
    signal?.throwIfAborted();
    // The request itself is not cut off, since its answer may carry the one permission to run.
    const body = { ...this.#body, start };
    const progress = await request<Progress>(this.#options, { path: "/v1/guard", body, expected: "state" });
    this.#item = progress.item;
    return progress;
  }

  /** Once a call is held, the wait outlasts outages of the server for as long as the item could still run. */
  async #follow(start: boolean, signal?: AbortSignal): Promise<Progress> {
    let progress = await this.#attempt(start, signal);
    while (isWaiting(progress)) {
      try {
        if (await this.#mayHaveMoved(progress, signal)) progress = await this.#attempt(start, signal);
      } catch (error) {
        const end = Date.parse(progress.item?.run_by ?? progress.item?.expires_at ?? "");
        if (!isTransient(error) || !(Date.now() < end)) throw error;
        await sleep(retryMs, undefined, { signal });
      }
    }
    return progress;
  }

  async #mayHaveMoved({ state, item }: Progress, signal?: AbortSignal): Promise<boolean> {
    if (state === "paused") {
      await sleep(retryMs, undefined, { signal });
      const pause = await request<{ paused: boolean }>(this.#options, {
        path: "/v1/pause",
        expected: "paused",
        signal,
      });
      return !pause.paused;
    }
    const path = `/v1/items/${item?.id}/wait?timeout_seconds=${pollSeconds}`;
    return !(await request<{ timed_out: boolean }>(this.#options, { path, expected: "timed_out", signal })).timed_out;
  }
}

function storable(result: JsonObject): JsonObject | undefined {
  try {
    return JSON.stringify(result).length <= largestResult ? result : undefined;
  } catch {
    return undefined;
  }
}

/** Reports whether all of the calls are decided. */
export async function allDecided(calls: Call[], options?: WaitOptions): Promise<boolean> {
  for (const call of calls) {
    if (!(await call.decided(options))) return false;
  }
  return true;
}

/** Adds what the reviewer changed or noted to a tool's output, for the model. */
export function withNote(output: unknown, note: string): string {
  return `${typeof output === "string" ? output : JSON.stringify(output ?? null)}\n\n${note}`;
}
