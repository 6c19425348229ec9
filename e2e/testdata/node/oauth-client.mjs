// Connects the official TypeScript client to an endpoint that wants OAuth, and queues an item there.
// It prints the address at which to sign in, reads the one that the browser was sent back to, and prints what it saw.
// Usage: node oauth-client.mjs URL RETURN_URL
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Client, StreamableHTTPClientTransport, UnauthorizedError } from "@modelcontextprotocol/client";

const [url, redirectUrl] = process.argv.slice(2);
const authProvider = {
  redirectUrl,
  clientMetadata: { redirect_uris: [redirectUrl], token_endpoint_auth_method: "none", grant_types: ["authorization_code", "refresh_token"] },
  redirectToAuthorization: (address) => console.log(address.href),
};
for (const name of ["clientInformation", "tokens", "codeVerifier", "discoveryState"]) {
  let kept;
  authProvider[name] = () => kept;
  authProvider[`save${name[0].toUpperCase()}${name.slice(1)}`] = (value) => {
    kept = value;
  };
}
const newTransport = () => new StreamableHTTPClientTransport(new URL(url), { authProvider });
const newClient = () => new Client({ name: "oauth", version: "1" });

const first = newTransport();
try {
  await newClient().connect(first);
  throw new Error("the server asked for no token");
} catch (error) {
  if (!(error instanceof UnauthorizedError)) throw error;
}
const [returned] = await once(createInterface({ input: process.stdin }), "line");
await first.finishAuth(new URL(returned).searchParams);

const client = newClient();
await client.connect(newTransport());
const topic = "client/42";
const queued = await client.callTool({ name: "queue_for_approval", arguments: { topic, kind: "payment", title: "Pay", content: { amount: 5 } } });
const { item } = queued.structuredContent;
const approval = await client.callTool({ name: "approve", arguments: { topic, id: item.id } });
console.log(JSON.stringify({ item, refusal: approval.isError && approval.content[0].text }));
await client.close();
