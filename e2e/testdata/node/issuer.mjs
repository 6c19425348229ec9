// Runs oidc-provider on a free loopback port, and prints its URL. Anyone signs in by typing a subject.
// Tests set it up by posting JSON to /test/account, /test/client and /test/token.
import { generateKeyPairSync } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import { json, text } from "node:stream/consumers";
import Provider from "oidc-provider";

const server = createServer().listen(0, "127.0.0.1");
await once(server, "listening");
const issuer = `http://127.0.0.1:${server.address().port}`;

const accounts = new Map();
const resourceServer = (audience) => ({ audience, scope: "mcp", accessTokenFormat: "jwt" });
const provider = new Provider(issuer, {
  jwks: { keys: [generateKeyPairSync("rsa", { modulusLength: 2048 }).privateKey.export({ format: "jwk" })] },
  cookies: { keys: ["for tests"] },
  claims: { profile: ["preferred_username"], email: ["email", "email_verified"], groups: ["groups"] },
  scopes: ["openid", "offline_access", "mcp"],
  findAccount: (_, sub) => (accounts.has(sub) ? { accountId: sub, claims: () => ({ sub, ...accounts.get(sub) }) } : undefined),
  extraTokenClaims: (_, token) => token.extra ?? { groups: accounts.get(token.accountId)?.groups },
  pkce: { required: () => true },
  rotateRefreshToken: true,
  // The provider's own pages load a font from the internet.
  renderError: (context, problem) => {
    context.body = problem;
  },
  features: {
    devInteractions: { enabled: false },
    registration: { enabled: true },
    resourceIndicators: { getResourceServerInfo: (_, resource) => resourceServer(resource) },
  },
});

const controls = {
  // Without claims, the account is deleted.
  "/test/account": ({ sub, claims }) => void (claims ? accounts.set(sub, claims) : accounts.delete(sub)),
  "/test/client": (client) => provider.Client.adapter.upsert(client.client_id, client),
  "/test/token": async ({ sub, audience, seconds, claims }) => {
    const client = await provider.Client.find("countersign");
    const token = new provider.AccessToken({ accountId: sub, client, expiresIn: seconds, extra: claims });
    token.resourceServer = new provider.ResourceServer(audience, resourceServer(audience));
    return token.save();
  },
};

async function interact(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  if (request.method === "GET") {
    response.setHeader("Content-Type", "text/html");
    return response.end('<!doctype html><title>Issuer</title><form method="post"><input name="sub"><button>Continue</button></form>');
  }
  const accountId = new URLSearchParams(await text(request)).get("sub");
  if (!accounts.has(accountId)) return provider.interactionFinished(request, response, { error: "access_denied" });
  const grant = new provider.Grant({ accountId, clientId: params.client_id });
  grant.addOIDCScope(params.scope);
  if (params.resource) grant.addResourceScope(params.resource, "mcp");
  return provider.interactionFinished(request, response, { login: { accountId }, consent: { grantId: await grant.save() } });
}

const serve = provider.callback();
server.on("request", async (request, response) => {
  try {
    if (controls[request.url]) response.end(await controls[request.url](await json(request)));
    else if (request.url.startsWith("/interaction/")) await interact(request, response);
    else await serve(request, response);
  } catch (error) {
    response.writeHead(500).end(String(error.stack));
  }
});
console.log(`issuer ${issuer}`);
process.stdin.on("end", () => process.exit()).resume();
