import type { JsonObject } from "./client.js";

export function isPlainObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

/** Copies arguments, and refuses any that JSON would change: the reviewer would see one thing, and another would run. */
export function copyArguments(args: unknown): JsonObject {
  if (!isPlainObject(args)) throw new TypeError("a guarded tool's arguments must be an object");
  const text = JSON.stringify(args, function (this: JsonObject, key, encoded) {
    const value = this[key];
    const simple = value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value);
    if (simple || Array.isArray(value) || isPlainObject(value) || (value === undefined && !Array.isArray(this))) {
      return encoded;
    }
    throw new TypeError(`the argument ${JSON.stringify(key)} is not JSON, so a reviewer could not be shown it`);
  });
  return JSON.parse(text);
}

/** Lists the whole numbers in a value that are too large for JavaScript to hold exactly. */
export function inexactNumbers(value: unknown): number[] {
  if (typeof value === "number") return Math.abs(value) > Number.MAX_SAFE_INTEGER ? [value] : [];
  return typeof value === "object" && value !== null ? Object.values(value).flatMap(inexactNumbers) : [];
}

/**
 * Leaves out of a framework's schema the patterns that the server cannot read, which would block every edit.
 * The framework still checks the edited arguments against the whole schema.
 */
export function portableSchema(schema: unknown): JsonObject {
  const unreadable = /\(\?(=|!|<=|<!)|\\[1-9ku]/;
  const keep = (key: string, value: unknown) =>
    key === "pattern" && typeof value === "string" && unreadable.test(value) ? undefined : value;
  return JSON.parse(JSON.stringify(schema, keep));
}
