import { giveVerdict, type HeldRequest } from "@selvedge/codemode/approvals";
import { SCRIPT_HEADER } from "@selvedge/contract/agents";
import { ADMIN_ID, type Principal } from "@selvedge/contract/scopes";
import { z } from "zod";
import { ApiError, type Feature, operation } from "../http/index.ts";
import { zoneOf } from "../zone/client.ts";
import { agentStateOf } from "./state.ts";

/** No scope opens these: an agent that held it, or could mint it, would approve its own requests. */
function requireOwner(principal: Principal, request: Request): void {
  if (principal.id !== ADMIN_ID || request.headers.has(SCRIPT_HEADER)) {
    throw new ApiError(403, "Approvals take the admin token, and cannot be reached from a script");
  }
}

const approval = z.object({
  id: z.string(),
  caller: z.object({ id: z.string(), name: z.string() }).describe("The token or grant"),
  asked_on: z.iso.datetime(),
  target: z.string().describe("api.<name> or mcp.<name>"),
  method: z.string(),
  url: z.string().describe("For an MCP server, the tool's name"),
  headers: z.record(z.string(), z.string()),
  body: z.string().nullable(),
});

const list = operation({
  id: "approvals-list",
  method: "GET",
  path: "/approvals",
  summary: "List the requests of agents that wait for approval",
  description: "Oldest first. It takes the admin token.",
  scope: "audit:read",
  result: z.array(approval),
  async handle({ principal, request, env }) {
    requireOwner(principal, request);
    const zone = zoneOf(env);
    const [waiting, tokens, grants] = await Promise.all([
      agentStateOf(env).list("approval"),
      zone.listTokens(),
      zone.listGrants(),
    ]);
    const names = new Map([
      [principal.id, principal.name],
      ...tokens.map(({ id, name }) => [id, name] as const),
      ...grants.map(({ id, clientName }) => [id, clientName] as const),
    ]);
    return waiting.flatMap(({ holder, value }) => {
      const { id, askedAt, ...exact }: HeldRequest = JSON.parse(value);
      const name = names.get(holder);
      if (name === undefined) return [];
      const asked_on = new Date(askedAt).toISOString();
      return { id: `${holder}-${id}`, caller: { id: holder, name }, asked_on, ...exact };
    });
  },
});

const decide = operation({
  id: "approvals-decide",
  method: "POST",
  path: "/approvals/{approval_id}",
  summary: "Approve or decline an agent's request",
  description:
    "An approval covers that very request, once, when the agent next makes it. It takes the admin token.",
  scope: "audit:write",
  params: z.object({ approval_id: z.string() }),
  body: z.strictObject({ approve: z.boolean() }),
  result: z.object({ id: z.string(), approved: z.boolean() }),
  async handle({ params: { approval_id: id }, body: { approve }, principal, request, env }) {
    requireOwner(principal, request);
    const [holder = "", hash = ""] = id.split("-");
    const state = agentStateOf(env);
    const found = await giveVerdict(
      { swap: (space, key, value, ttlMs) => state.swap({ holder, space, key }, value, ttlMs) },
      hash,
      approve ? "approved" : "declined",
    );
    if (!found) throw new ApiError(404, "No such request is waiting");
    return { id, approved: approve };
  },
});

export const approvals: Feature = { name: "Approvals", operations: [list, decide] };
