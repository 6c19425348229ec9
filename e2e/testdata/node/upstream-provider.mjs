// An authorization server for an upstream: oidc-provider with open registration and
// rotating refresh tokens, at which a person always consents. It prints its URL.
import { createServer } from "node:http";
import Provider from "oidc-provider";

const server = createServer();
await new Promise((listening) => server.listen(0, "127.0.0.1", listening));
const issuer = `http://127.0.0.1:${server.address().port}`;

const provider = new Provider(issuer, {
  clients: [{ client_id: "robot", client_secret: "robot-secret", grant_types: ["client_credentials"], response_types: [], redirect_uris: [] }],
  rotateRefreshToken: true,
  findAccount: (_, accountId) => ({ accountId, claims: () => ({ sub: accountId }) }),
  features: {
    devInteractions: { enabled: false },
    registration: { enabled: true },
    clientCredentials: { enabled: true },
    resourceIndicators: { getResourceServerInfo: (_, audience) => ({ audience, scope: "pay refund", accessTokenFormat: "opaque" }) },
  },
});

const tokens = [];
const grants = [];
const counts = { refresh_token: 0, client_credentials: 0, errors: 0 };
let down = false;
provider.on("access_token.saved", (token) => tokens.push(token));
provider.on("client_credentials.saved", (token) => tokens.push(token));
provider.on("grant.success", (ctx) => counts[ctx.oidc.params.grant_type]++);
provider.on("grant.error", () => counts.errors++);

const destroy = async (all) => void (await Promise.all(all.splice(0).map((one) => one.destroy())));
const controls = {
  "/counts": () => `${counts.refresh_token} refreshes, ${counts.client_credentials} client grants, ${counts.errors} errors`,
  "/expire": () => destroy(tokens),
  "/revoke": () => destroy(grants).then(() => destroy(tokens)),
  "/down": () => void (down = true),
  "/up": () => void (down = false),
  "/check": async (query) => {
    const token = (await provider.AccessToken.find(query.get("token"))) ?? (await provider.ClientCredentials.find(query.get("token")));
    return token && `${token.aud} ${token.scope}`;
  },
};

async function consent(request, response) {
  const { params } = await provider.interactionDetails(request, response);
  const grant = new provider.Grant({ accountId: "operator", clientId: params.client_id });
  grant.addOIDCScope("offline_access");
  grant.addResourceScope(params.resource, params.scope);
  grants.push(grant);
  await provider.interactionFinished(request, response, { login: { accountId: "operator" }, consent: { grantId: await grant.save() } });
}

const serve = provider.callback();
server.on("request", async (request, response) => {
  const { pathname, searchParams } = new URL(request.url, issuer);
  if (controls[pathname]) response.end((await controls[pathname](searchParams)) ?? "");
  else if (down) response.writeHead(503).end();
  else if (pathname.startsWith("/interaction/")) await consent(request, response);
  else serve(request, response);
});
console.log(`issuer ${issuer}`);
