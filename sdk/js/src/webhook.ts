import { createHmac, timingSafeEqual } from "node:crypto";
import { CountersignError } from "./client.js";

/** One event. Drop those whose `id` you have seen, since a retry has the same one. */
export interface WebhookEvent {
  id: string;
  /** Such as `item.approved`, or `test`. */
  type: string;
  timestamp: string;
  /** It is empty for `test`. */
  data: { id?: string; topic?: string; seq?: number; title?: string; status?: string; url?: string } & Record<
    string,
    unknown
  >;
}

/** Older signatures are refused, so that a recorded request cannot be sent again later. */
const toleranceSeconds = 300;

/**
 * Returns the event of a request that the holder of `secret` signed within five minutes, and otherwise throws.
 * `body` must be the bytes that arrived, not JSON that was parsed and written again.
 */
export function verifyWebhook(
  body: string | Uint8Array,
  headers: Headers | Record<string, string | string[] | undefined>,
  secret: string | undefined,
): WebhookEvent {
  const key = Buffer.from(secret?.startsWith("whsec_") ? secret.slice("whsec_".length) : "", "base64");
  if (key.length < 24) {
    throw new CountersignError("invalid_argument", "the secret must be whsec_ and at least 24 bytes in base64");
  }
  const entries = Symbol.iterator in headers ? [...(headers as Headers)] : Object.entries(headers);
  const header = (name: string) => String(entries.find(([given]) => given.toLowerCase() === name)?.[1] ?? "");
  const id = header("webhook-id");
  const timestamp = header("webhook-timestamp");
  const digest = createHmac("sha256", key).update(`${id}.${timestamp}.`).update(body).digest("base64");
  const expected = Buffer.from(`v1,${digest}`);
  const signatures = header("webhook-signature")
    .split(" ")
    .map((text) => Buffer.from(text));
  if (!signatures.some((given) => given.length === expected.length && timingSafeEqual(given, expected))) {
    throw new CountersignError("unauthenticated", "the webhook's signature does not match its body and the secret");
  }
  if (!(Math.abs(Date.now() / 1000 - Number(timestamp)) <= toleranceSeconds)) {
    throw new CountersignError("unauthenticated", "the webhook was not signed within five minutes of now");
  }
  return { ...JSON.parse(Buffer.from(body).toString()), id };
}
