import type { Caller, Storage } from "@selvedge/codemode";
import { RESOURCE_METADATA_PATH } from "@selvedge/contract/agents";
import { allows, isScope, type Principal } from "@selvedge/contract/scopes";
import type { Env } from "./env.ts";

/** The holder of a token or grant, for one MCP request. */
export interface Agent extends Caller {
  principal: Principal;
  storage: Storage;
  /** The API, in this request's session. */
  api: Env["API"];
  /** Where they reached Selvedge. */
  origin: string;
}

export function storageOf(env: Env, holder: string): Storage {
  return {
    get: (space, key) => env.API.readState({ holder, space, key }),
    swap: (space, key, value, ttlMs) => env.API.swapState({ holder, space, key }, value, ttlMs),
  };
}

export function agentOf(env: Env, principal: Principal, { origin }: URL): Agent {
  const permits = (scope: string) => isScope(scope) && allows(principal.scopes, scope);
  return { principal, origin, permits, api: env.API, storage: storageOf(env, principal.id) };
}

/** An OAuth client can ask for more. It names what it has too, since a new grant starts afresh. */
export function withChallenge(agent: Agent): Agent {
  const challenge = (missing: string) =>
    `Bearer error="insufficient_scope", scope="${[...agent.principal.scopes, missing].join(" ")}", resource_metadata="${agent.origin}${RESOURCE_METADATA_PATH}"`;
  return { ...agent, challenge };
}
