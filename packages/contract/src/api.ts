import type { AgentRegistry } from "./agents.ts";
import type { ZoneChanges } from "./documents.ts";
import type { ServerReport } from "./origins.ts";
import type { Principal } from "./scopes.ts";
import type { HttpService } from "./service.ts";
import type { SessionService } from "./session.ts";
import type { Latencies } from "./tiers.ts";

export const API_BASE_PATH = "/client/v4";
/** Marks the answer to a POST that changed nothing, after which the gateway need not refresh. */
export const READ_ONLY_HEADER = "x-selvedge-read-only";

export interface ZoneIdentity {
  zoneId: string;
  accountId: string;
  createdAt: number;
}

export interface ApiService extends HttpService, AgentRegistry, SessionService {
  /** The holder of a token, or null if it is unknown, revoked or expired. */
  authenticate(token: string): Promise<Principal | null>;
  /** Serves a `/client/v4` request for a caller whom another Worker has authenticated. */
  fetchAs(principal: Principal, request: Request): Promise<Response>;
  /** The OpenAPI document, as JSON. An operation's `x-scope` is absent if any caller may use it. */
  openapi(): Promise<string>;
  identity(): Promise<ZoneIdentity>;
  recordTierSurvey(latencies: Latencies): Promise<void>;
  /** Tells the API how a gateway finds the origins. */
  reportOrigins(servers: ServerReport[]): Promise<void>;
  /** The latest changes, from the zone's Durable Object. */
  changesSince(revision: number): Promise<ZoneChanges>;
  /** The same through a relay, which spares that object and lags by a second at most. */
  relayedSince(revision: number): Promise<ZoneChanges>;
  /** The same from a copy in KV, which is near every visitor but can lag. */
  publishedSince(revision: number): Promise<ZoneChanges>;
  /** The packed items of a large list, from KV. */
  listIndex(id: string): Promise<ReadableStream | null>;
}
