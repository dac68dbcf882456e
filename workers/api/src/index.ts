import { WorkerEntrypoint } from "cloudflare:workers";
import type { AuditEntry, Grant, NewGrant, StateKey, UserSecret } from "@selvedge/contract/agents";
import { API_BASE_PATH, type ApiService, type ZoneIdentity } from "@selvedge/contract/api";
import type { ZoneChanges } from "@selvedge/contract/documents";
import type { ServerReport } from "@selvedge/contract/origins";
import type { Principal } from "@selvedge/contract/scopes";
import { inSessions, sessionOf } from "@selvedge/contract/session";
import type { Latencies } from "@selvedge/contract/tiers";
import { agentStateOf } from "./agents/state.ts";
import { auditLogOf, withoutSecrets } from "./audit/index.ts";
import { recordSurvey } from "./cache/tiers.ts";
import { serveDashboard } from "./dashboard.ts";
import type { Env } from "./env.ts";
import { features, openapiJson } from "./features.ts";
import { createRouter } from "./http/router.ts";
import { listsOf } from "./lists/client.ts";
import { streamIndex } from "./lists/indexes.ts";
import { authenticate, authenticateGrant, authenticateRequest } from "./tokens/authenticate.ts";
import { identityOf, zoneOf } from "./zone/client.ts";
import { publishedSince } from "./zone/published.ts";
import { relayOf } from "./zone/relay.ts";

export { AgentState } from "./agents/state.ts";
export { AuditLog } from "./audit/object.ts";
export { Lists } from "./lists/object.ts";
export { Zone } from "./zone/object.ts";
export { ZoneRelay } from "./zone/relay.ts";

const router = createRouter(features.flatMap(({ operations }) => operations));

export default class Api extends WorkerEntrypoint<Env> implements ApiService {
  constructor(ctx: ExecutionContext, env: Env) {
    super(ctx, inSessions(env, "ANALYTICS", "IMAGES", "MATCHER"));
  }

  session() {
    return sessionOf(this);
  }

  override fetch(request: Request): Promise<Response> {
    return new URL(request.url).pathname.startsWith(API_BASE_PATH)
      ? this.#route(request, () => authenticateRequest(this.env, request))
      : serveDashboard(request, this.env);
  }

  fetchAs(principal: Principal, request: Request): Promise<Response> {
    return this.#route(request, async () => principal);
  }

  authenticate(token: string): Promise<Principal | null> {
    return authenticate(this.env, token);
  }

  authenticateGrant(id: string): Promise<Principal | null> {
    return authenticateGrant(this.env, id);
  }

  addGrant(grant: NewGrant): Promise<string | null> {
    return zoneOf(this.env).addGrant(grant);
  }

  listGrants(): Promise<Grant[]> {
    return zoneOf(this.env).listGrants();
  }

  renewGrant(id: string, expiresAt: number): Promise<void> {
    return zoneOf(this.env).renewGrant(id, expiresAt);
  }

  async removeGrant(id: string): Promise<void> {
    await zoneOf(this.env).removeGrant(id);
  }

  beginAudit(entry: AuditEntry): Promise<number> {
    return auditLogOf(this.env).begin(withoutSecrets(this.env, entry));
  }

  finishAudit(id: number, entry: AuditEntry): Promise<void> {
    return auditLogOf(this.env).finish(id, withoutSecrets(this.env, entry));
  }

  readState(at: StateKey): Promise<string | null> {
    return agentStateOf(this.env).read(at);
  }

  swapState(at: StateKey, value: string | null, ttlMs: number): Promise<string | null> {
    return agentStateOf(this.env).swap(at, value, ttlMs);
  }

  readCredential(holder: string, target: string): Promise<UserSecret | null> {
    return zoneOf(this.env).readCredential(holder, target);
  }

  saveCredential(holder: string, target: string, secret: UserSecret | null): Promise<boolean> {
    return zoneOf(this.env).saveCredential(holder, target, secret);
  }

  async openapi(): Promise<string> {
    return openapiJson();
  }

  identity(): Promise<ZoneIdentity> {
    return identityOf(this.env);
  }

  recordTierSurvey(latencies: Latencies): Promise<void> {
    return recordSurvey(this.env, latencies);
  }

  reportOrigins(servers: ServerReport[]): Promise<void> {
    return relayOf(this.env).reportOrigins(servers);
  }

  async changesSince(revision: number): Promise<ZoneChanges> {
    return zoneOf(this.env).changesSince(revision);
  }

  async relayedSince(revision: number): Promise<ZoneChanges> {
    return relayOf(this.env).changesSince(revision);
  }

  publishedSince(revision: number): Promise<ZoneChanges> {
    return publishedSince(this.env, revision);
  }

  async listIndex(id: string): Promise<ReadableStream | null> {
    const stream = await streamIndex(this.env, id);
    if (!stream) this.ctx.waitUntil(listsOf(this.env).repair(id));
    return stream;
  }

  async ping(): Promise<void> {
    await zoneOf(this.env).identity();
  }

  async #route(request: Request, identify: () => Promise<Principal>): Promise<Response> {
    return router.fetch(request, { env: this.env, ctx: this.ctx, identify });
  }
}
