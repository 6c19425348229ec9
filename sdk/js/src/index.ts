export { type Ending, type Item, NotRunError, type WaitOptions } from "./call.js";
export { CountersignError, type JsonObject, type Options } from "./client.js";
export { check, type GuardOptions, guard, type Ruling } from "./guard.js";
export { verifyWebhook, type WebhookEvent } from "./webhook.js";
