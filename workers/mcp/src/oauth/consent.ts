import {
  AuthorizationError,
  type AuthRequest,
  authorizationErrorRedirect,
  CimdFetchError,
  type OAuthHelpers,
} from "@cloudflare/workers-oauth-provider";
import { configOf, type UpstreamConfig } from "@selvedge/config";
import { type Access, allows, grantableAreas, type Scope } from "@selvedge/contract/scopes";
import { Hono } from "hono";
import type { Env } from "../env.ts";
import { consentPage, displayName, errorPage, signInPage } from "./pages.ts";
import { fitsKey, providerAt } from "./provider.ts";
import { issueTicket, type Pending, readTicket, spendTicket, TICKET_SECONDS } from "./tickets.ts";

/** The authorization endpoint: the owner signs in, and then decides. */
export const consent = new Hono<{ Bindings: Env }>();

consent.onError((error) => {
  // Errors are shown, never redirected: anyone can register a client to be redirected to.
  if (error instanceof AuthorizationError) return errorPage(400, error.description);
  if (error instanceof CimdFetchError) {
    return errorPage(400, "The app's client ID metadata document is missing or invalid.");
  }
  throw error;
});

consent.get("/authorize", async (c) => {
  // A client ID that is a URL has to be fetched, which waits until the owner has signed in.
  if (!URL.canParse(c.req.query("client_id") ?? "")) await parseRequest(c.req.url, c.env);
  return signInPage();
});

consent.post("/authorize", async (c) => {
  const token = new URLSearchParams(await c.req.text()).get("token")?.trim();
  const owner = token && (await c.env.API.authenticate(token));
  if (!owner) return signInPage("That token is unknown, revoked or expired.");
  if (!allows(owner.scopes, "tokens:write")) {
    return signInPage("Connecting an app takes a token with the scope tokens:write.");
  }
  const request = await parseRequest(c.req.url, c.env);
  const client = await helpers(c.req.url, c.env).describeConsent(request);
  const pending = { owner, request, client };
  return ask(c.env, pending, await issueTicket(c.env.OAUTH_KV, pending));
});

consent.post("/decision", async (c) => {
  const form = new URLSearchParams(await c.req.text());
  const ticket = form.get("ticket") ?? "";
  const pending = await readTicket(c.env.OAUTH_KV, ticket);
  if (!pending) return errorPage(400, "This page has expired or was already used.");

  const allowed = form.get("decision") === "allow";
  const scopes = chosenScopes(form, pending, c.env);
  if (allowed && scopes.length === 0) {
    return ask(c.env, pending, ticket, "Give access to at least one area, or choose Deny.", form);
  }
  await spendTicket(c.env.OAUTH_KV, ticket);
  if (!allowed)
    return c.redirect(authorizationErrorRedirect(pending.request, "access_denied"), 303);

  const { owner, request, client } = pending;
  const grantId = await c.env.API.addGrant({
    clientId: client.clientId,
    clientName: displayName(client.clientName),
    redirectHost: client.redirectHost,
    scopes,
    grantedBy: owner.id,
    // Until the client exchanges its code.
    expiresAt: Date.now() + TICKET_SECONDS * 1000,
  });
  if (!grantId) return errorPage(409, "Too many apps are connected. Revoke one in the dashboard.");
  const granted = { request, userId: grantId, scope: scopes, metadata: {}, props: {} };
  const { redirectTo } = await helpers(c.req.url, c.env).completeAuthorization(granted);
  for (const { id } of await earlierGrants(pending, c.env)) {
    if (id !== grantId && form.getAll("replace").includes(id)) await c.env.API.removeGrant(id);
  }
  return c.redirect(redirectTo, 303);
});

function helpers(url: string, env: Env): OAuthHelpers {
  return providerAt(new URL(url), env).getOAuthApi(env);
}

async function parseRequest(url: string, env: Env): Promise<AuthRequest> {
  const refusal = (description: string) =>
    new AuthorizationError("invalid_request", { description });
  if (!fitsKey(new URL(url).searchParams.get("client_id"))) throw refusal("client_id is too long.");
  const request = await helpers(url, env).parseAuthRequest(new Request(url));
  if (!request.codeChallenge) throw refusal("The app must use PKCE.");
  return request;
}

/** What the owner can give: no more than they have, and no writing where none is possible. */
function offeredAreas({ owner }: Pending, env: Env) {
  const config = configOf(env);
  const readOnly = (prefix: string, table: Record<string, UpstreamConfig>) =>
    Object.entries(table).flatMap(([name, { read_only }]) =>
      read_only ? `${prefix}.${name}` : [],
    );
  const unwritable = [
    "audit",
    ...readOnly("api", config.apis),
    ...readOnly("mcp", config.mcp_servers),
  ];
  return Object.entries(grantableAreas(config))
    .map(([name, covers]) => {
      const possible: Access[] = unwritable.includes(name) ? ["read"] : ["read", "write"];
      const offered = possible.filter((access) => allows(owner.scopes, scopeOf(name, access)));
      return { name, covers, offered };
    })
    .filter(({ offered }) => offered.length > 0);
}

const scopeOf = (area: string, access: Access) => `${area}:${access}` as Scope;

/** Grants that may be this app's. Many apps register anew, with a new ID, each time they connect. */
async function earlierGrants({ client }: Pending, env: Env) {
  const name = displayName(client.clientName);
  return (await env.API.listGrants()).filter(
    ({ clientId, clientName, redirectHost }) =>
      clientId === client.clientId || (clientName === name && redirectHost === client.redirectHost),
  );
}

/** `form` is the answer that had the `problem`. Its choices are kept. */
async function ask(
  env: Env,
  pending: Pending,
  ticket: string,
  problem?: string,
  form?: URLSearchParams,
) {
  const { client } = pending;
  const areas = offeredAreas(pending, env).map((area) => ({
    ...area,
    chosen: form?.get(area.name) ?? "read",
    wantsWrite: area.offered.includes("write") && client.scope.includes(`${area.name}:write`),
  }));
  const earlier = (await earlierGrants(pending, env)).map((grant) => {
    // Only a registered ID stands for one installation. A name or a URL is shared by all of them.
    const isSame = grant.clientId === client.clientId && !client.clientDomain;
    return { ...grant, replace: form ? form.getAll("replace").includes(grant.id) : isSame };
  });
  return consentPage({ client, ticket, problem, areas, earlier });
}

/** The form has a field for each area. Write names both scopes, so that a client can narrow its token. */
function chosenScopes(form: URLSearchParams, pending: Pending, env: Env): Scope[] {
  return offeredAreas(pending, env).flatMap(({ name, offered }) =>
    offered
      .filter((access) => form.get(name) === access || form.get(name) === "write")
      .map((access) => scopeOf(name, access)),
  );
}
