/** A JSON object. */
export type JsonObject = Record<string, unknown>;

/** Says which server to ask, and under which names. */
export interface Options {
  /** The server's address. It defaults to `COUNTERSIGN_URL`. */
  url?: string;
  /** It defaults to `COUNTERSIGN_TOKEN`, unless `url` is given: that token belongs to the environment's server. */
  token?: string;
  /** The scope of the calls, which the token must cover. It defaults to `app`. */
  topic?: string;
  /** What a rule's `server` matches. */
  server?: string;
  /** Keeps one conversation's calls apart from another's, for a model that numbers its calls alike in each. */
  conversation?: string;
}

/** The server refused a request, or did not answer it. No tool has run because of that request. */
export class CountersignError extends Error {
  override name = "CountersignError";
  /** One of the HTTP API's codes, such as `forbidden` or `unavailable`. */
  readonly code: string;

  constructor(code: string, message: string, options?: ErrorOptions) {
    super(`${code}: ${message}`, options);
    this.code = code;
  }
}

/** Reports whether another try may not meet this error. */
export function isTransient(error: unknown): boolean {
  return error instanceof CountersignError && (error.code === "unavailable" || error.code === "rate_limited");
}

const answerWithinMs = 45_000;
const largestAnswer = 32 << 20;

/** Sends one request, which is a POST if it has a body. The answer must have the member `expected`. */
export async function request<Answer>(
  options: Options,
  what: { path: string; body?: object; expected: keyof Answer & string; signal?: AbortSignal },
): Promise<Answer> {
  const url = (options.url ?? process.env.COUNTERSIGN_URL)?.replace(/\/+$/, "");
  const token = options.token ?? (options.url === undefined ? process.env.COUNTERSIGN_TOKEN : undefined);
  if (!url || !/^https?:\/\/[^@?#]+$/.test(url)) {
    throw new CountersignError("invalid_argument", "set COUNTERSIGN_URL, or url, to the address of countersign serve");
  }
  if (!token || !/^[!-~]+$/.test(token)) {
    throw new CountersignError("unauthenticated", "set COUNTERSIGN_TOKEN, or token, to one from countersign user add");
  }
  const timeout = AbortSignal.timeout(answerWithinMs);
  let response: Response;
  let answer: JsonObject | undefined;
  try {
    response = await fetch(url + what.path, {
      method: what.body ? "POST" : "GET",
      headers: { authorization: `Bearer ${token}`, "content-type": "application/json" },
      body: what.body && JSON.stringify(what.body),
      redirect: "manual",
      signal: what.signal ? AbortSignal.any([what.signal, timeout]) : timeout,
    });
    answer = await readObject(response);
  } catch (cause) {
    what.signal?.throwIfAborted();
    throw new CountersignError("unavailable", `${url} did not answer; check that the server is running`, { cause });
  }
  if (response.status === 200 && answer?.[what.expected] !== undefined) {
    return answer as Answer;
  }
  if (typeof answer?.code === "string" && typeof answer.detail === "string") {
    throw new CountersignError(answer.code, answer.detail);
  }
  throw new CountersignError(
    "unavailable",
    `${url} gave an answer that is not Countersign's (HTTP ${response.status})`,
  );
}

async function readObject(response: Response): Promise<JsonObject | undefined> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of response.body ?? []) {
    size += chunk.length;
    if (size > largestAnswer) return undefined;
    chunks.push(chunk);
  }
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    return undefined;
  }
}
