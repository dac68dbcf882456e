import type { Grant } from "@selvedge/contract/agents";
import { z } from "zod";
import { ApiError, type Feature, operation, pageInfo, pageQuery, paginate } from "../http/index.ts";
import { isoTime } from "../tokens/schemas.ts";
import { zoneOf } from "../zone/client.ts";

const grant = z.object({
  id: z.string(),
  client_id: z.string(),
  client_name: z.string().describe("As the client gave it: it proves nothing"),
  redirect_host: z.string().describe("Where the access was sent"),
  scopes: z.array(z.string()),
  granted_by: z.string().describe('The id of the token that approved it, or "admin"'),
  created_on: z.iso.datetime(),
  expires_on: z.iso.datetime().describe("Moves on each time that the client refreshes"),
  last_used_on: z.iso.datetime().nullable(),
});

function describeGrant(stored: Grant): z.output<typeof grant> {
  return {
    id: stored.id,
    client_id: stored.clientId,
    client_name: stored.clientName,
    redirect_host: stored.redirectHost,
    scopes: stored.scopes,
    granted_by: stored.grantedBy,
    created_on: new Date(stored.createdAt).toISOString(),
    expires_on: new Date(stored.expiresAt).toISOString(),
    last_used_on: isoTime(stored.lastUsedAt),
  };
}

const list = operation({
  id: "grants-list",
  method: "GET",
  path: "/user/grants",
  summary: "List the OAuth grants of connected agents",
  scope: "tokens:read",
  query: pageQuery,
  result: z.array(grant),
  resultInfo: pageInfo,
  handle: async ({ query, env }) =>
    paginate((await zoneOf(env).listGrants()).map(describeGrant), query),
});

const revoke = operation({
  id: "grants-revoke",
  method: "DELETE",
  path: "/user/grants/{grant_id}",
  summary: "Revoke an OAuth grant, disconnecting its agent",
  description:
    "Its access and refresh tokens, and any token that it made, are refused from the next request on.",
  scope: "tokens:write",
  params: z.object({ grant_id: z.string() }),
  result: z.object({ id: z.string() }),
  async handle({ params, env }) {
    if (!(await zoneOf(env).removeGrant(params.grant_id))) throw new ApiError(404, "No such grant");
    return { id: params.grant_id };
  },
});

export const grants: Feature = { name: "Grants", operations: [list, revoke] };
