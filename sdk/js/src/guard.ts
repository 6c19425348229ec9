import { randomUUID } from "node:crypto";
import { Call, defaultTopic } from "./call.js";
import { type JsonObject, type Options, request } from "./client.js";
import { copyArguments, isPlainObject } from "./json.js";

export interface GuardOptions<Args extends unknown[]> extends Options {
  /** What a rule's `tool` matches. It defaults to the function's name. */
  name?: string;
  /** A JSON Schema that a reviewer's edit must meet. */
  schema?: JsonObject;
  /**
   * Names a call. A held call with the same id and arguments is the same call, in any process:
   * it goes on waiting where it left off, or returns what it returned the first time.
   */
  callId?: (...args: Args) => string;
  /** Ends the wait for a verdict. A call without a `callId` is then withdrawn. */
  signal?: AbortSignal;
}

/**
 * Puts a function behind the gate. The rules pass, deny or hold each call, and hold one that none matches.
 * A held call waits for its verdict, and runs once with the reviewer's edits. Otherwise it throws `NotRunError`.
 *
 * The arguments must be JSON. A single object is shown as it is, and anything else as `{args: [...]}`.
 */
export function guard<This, Args extends unknown[], Output>(
  tool: (this: This, ...args: Args) => Output,
  options: GuardOptions<Args> = {},
): (this: This, ...args: Args) => Promise<Awaited<Output>> {
  const name = options.name ?? tool.name;
  if (!name) throw new TypeError("guard needs a function with a name, or the option name");
  async function guarded(this: This, ...given: Args): Promise<Awaited<Output>> {
    const list = given.slice(0, given.findLastIndex((value) => value !== undefined) + 1);
    const single = list.length === 1 && isPlainObject(list[0]);
    const id = options.callId ? options.callId(...given) : randomUUID();
    const call = new Call(options, { tool: name, id, args: single ? list[0] : { args: list }, schema: options.schema });
    const make = (approved: JsonObject) => {
      const args = single ? [approved] : approved.args;
      if (!Array.isArray(args)) throw new TypeError(`an edit left ${name} without a list in args, so it has not run`);
      return tool.apply(this, args as Args) as Awaited<Output>;
    };
    try {
      return (await call.run(make, options.signal)).output;
    } catch (error) {
      if (options.signal?.aborted && !options.callId) await call.withdraw();
      throw error;
    }
  }
  return Object.defineProperty(guarded, "name", { value: name });
}

/** What the rules make of a call. */
export interface Ruling {
  effect: "allow" | "ask" | "deny";
  /** Empty if no rule matches. */
  rule: string;
  reason: string;
}

/** Says what the rules make of a call, grants aside. It records nothing. */
export async function check(tool: string, args: JsonObject, options: Options = {}): Promise<Ruling> {
  const body = { topic: options.topic ?? defaultTopic, server: options.server, tool, arguments: copyArguments(args) };
  return request<Ruling>(options, { path: "/v1/check", body, expected: "effect" });
}
