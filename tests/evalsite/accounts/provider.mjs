// A real OpenID Connect provider for tests. Its sign-in page takes made-up claims as JSON, and no password.
import { createServer } from "node:http";
import { json } from "node:stream/consumers";
import Provider from "oidc-provider";

const [port, ...redirect_uris] = process.argv.slice(2);
const people = new Map();
const provider = new Provider(`http://127.0.0.1:${port}`, {
  clients: [{ client_id: "evalsite", client_secret: "a made-up secret", redirect_uris }],
  claims: { email: ["email", "email_verified"], profile: ["name"] },
  pkce: { required: () => true },
  features: { devInteractions: { enabled: false } },
  findAccount: (_, accountId) => ({ accountId, claims: () => people.get(accountId) }),
});

async function interact(request, response) {
  if (request.method === "GET") return response.setHeader("Content-Type", "text/html").end("<h1>Who are you?</h1>");
  const claims = await json(request);
  let result = { error: "access_denied" };
  if (claims.sub) {
    people.set(claims.sub, claims);
    const grant = new provider.Grant({ accountId: claims.sub, clientId: "evalsite" });
    grant.addOIDCScope("openid email profile");
    result = { login: { accountId: claims.sub }, consent: { grantId: await grant.save() } };
  }
  response.end(await provider.interactionResult(request, response, result));
}

const protocol = provider.callback();
createServer((request, response) =>
  (request.url.startsWith("/interaction/") ? interact : protocol)(request, response),
).listen(port, "127.0.0.1");
