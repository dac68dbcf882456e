import { allows, grantableAreas, type Principal } from "@selvedge/contract/scopes";
import { newId } from "@selvedge/platform/id";
import { sha256 } from "@selvedge/platform/sha256";
import { z } from "zod";
import { ApiError, type Feature, operation, pageInfo, pageQuery, paginate } from "../http/index.ts";
import { zoneOf } from "../zone/client.ts";
import { newTokenValue } from "./authenticate.ts";
import { describeToken, isoTime, newToken, token } from "./schemas.ts";
import { MAX_TOKENS, type StoredToken } from "./table.ts";

const byId = z.object({ token_id: z.string() });
const noSuchToken = () => new ApiError(404, "No such token");

/** A misspelt name of an API or server would give a token that silently opens nothing. */
function refuseUnknownAreas(scopes: string[], areas: string[]): void {
  const unknown = scopes.find(
    (scope) => !scope.includes("*") && !areas.some((area) => scope.startsWith(`${area}:`)),
  );
  if (unknown) {
    throw new ApiError(400, `body.scopes: ${unknown} names none of ${areas.join(", ")}`);
  }
}

/** The same for each try with one key, so that the tries leave one token. */
async function idOf(maker: Principal, key: string | undefined): Promise<string> {
  return key ? (await sha256(`${maker.id} ${key}`)).slice(0, 32) : newId();
}

/** A token can neither do more nor last longer than the credential that makes it. */
function draftToken(id: string, maker: Principal, wanted: z.output<typeof newToken>): StoredToken {
  const { name, scopes, not_before = null } = wanted;
  const beyond = scopes.filter((scope) => !allows(maker.scopes, scope));
  if (beyond.length > 0) {
    throw new ApiError(403, `You cannot grant scopes that you lack: ${beyond.join(", ")}`);
  }
  const issuedAt = Date.now();
  const expiresAt = wanted.expires_on ?? maker.expiresAt ?? null;
  if (expiresAt !== null && expiresAt <= Math.max(issuedAt, not_before ?? 0)) {
    throw new ApiError(400, "body.expires_on: must be in the future, and after not_before");
  }
  if (expiresAt !== null && expiresAt > (maker.expiresAt ?? Infinity)) {
    throw new ApiError(403, `A token cannot outlast yours, which ends ${isoTime(maker.expiresAt)}`);
  }
  return {
    id,
    name,
    scopes,
    madeBy: maker.id,
    issuedAt,
    notBefore: not_before,
    expiresAt,
    lastUsedAt: null,
  };
}

const create = operation({
  id: "tokens-create",
  method: "POST",
  path: "/user/tokens",
  summary: "Create an API token",
  description:
    "The reply is the only place where the token's value appears. A token cannot have more scopes or a later expiry than its maker.",
  scope: "tokens:write",
  body: newToken,
  result: token.extend({ value: z.string() }),
  async handle({ body, principal, config, env }) {
    refuseUnknownAreas(body.scopes, Object.keys(grantableAreas(config)));
    const stored = draftToken(await idOf(principal, body.idempotency_key), principal, body);
    const value = newTokenValue();
    const outcome = await zoneOf(env).addToken(stored, await sha256(value));
    if (outcome === "maker ended") throw new ApiError(401, "Your own token or grant has ended");
    if (outcome === "in use") {
      throw new ApiError(409, "body.idempotency_key: it has made a token that is in use");
    }
    if (outcome === "full") {
      throw new ApiError(409, `There are already ${MAX_TOKENS} tokens. Revoke one first`);
    }
    return { ...describeToken(stored), value };
  },
});

const list = operation({
  id: "tokens-list",
  method: "GET",
  path: "/user/tokens",
  summary: "List API tokens",
  scope: "tokens:read",
  query: pageQuery,
  result: z.array(token),
  resultInfo: pageInfo,
  handle: async ({ query, env }) =>
    paginate((await zoneOf(env).listTokens()).map(describeToken), query),
});

const get = operation({
  id: "tokens-get",
  method: "GET",
  path: "/user/tokens/{token_id}",
  summary: "Get an API token's details",
  scope: "tokens:read",
  params: byId,
  result: token,
  async handle({ params, env }) {
    const stored = (await zoneOf(env).listTokens()).find(({ id }) => id === params.token_id);
    if (!stored) throw noSuchToken();
    return describeToken(stored);
  },
});

const revoke = operation({
  id: "tokens-revoke",
  method: "DELETE",
  path: "/user/tokens/{token_id}",
  summary: "Revoke an API token",
  description:
    "Deletes the token, and every token and grant made with it, at any depth. They are refused from the next request on.",
  scope: "tokens:write",
  params: byId,
  result: z.object({ id: z.string() }),
  async handle({ params, env }) {
    if (!(await zoneOf(env).removeToken(params.token_id))) throw noSuchToken();
    return { id: params.token_id };
  },
});

const verify = operation({
  id: "tokens-verify",
  method: "GET",
  path: "/user/tokens/verify",
  summary: "Verify the caller's token and see its scopes",
  scope: null,
  result: token.pick({ id: true, name: true, status: true, scopes: true, expires_on: true }),
  handle: ({ principal: { id, name, scopes, expiresAt } }) => ({
    id,
    name,
    status: "active" as const,
    scopes,
    expires_on: isoTime(expiresAt),
  }),
});

const listScopes = operation({
  id: "tokens-permission-groups",
  method: "GET",
  path: "/user/tokens/permission_groups",
  summary: "List the scopes that a token can have",
  scope: "tokens:read",
  result: z.array(z.object({ id: z.string(), name: z.string(), description: z.string() })),
  handle: ({ config }) =>
    Object.entries(grantableAreas(config)).flatMap(([area, description]) =>
      ["read", "write"].map((access) => ({
        id: `${area}:${access}`,
        name: `${area} ${access}`,
        description,
      })),
    ),
});

export const tokens: Feature = {
  name: "Tokens",
  operations: [create, list, get, revoke, verify, listScopes],
};
