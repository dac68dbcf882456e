import type { Principal, Scope } from "./scopes.ts";

/** The authorization server's issuer, below the zone's origin. */
export const OAUTH_PATH = "/_edge/oauth";
export const RESOURCE_METADATA_PATH = "/.well-known/oauth-protected-resource/mcp";
export const SERVER_METADATA_PATH = `/.well-known/oauth-authorization-server${OAUTH_PATH}`;

/** On every request that a script makes to Selvedge's own API. A script cannot remove it. */
export const SCRIPT_HEADER = "x-selvedge-script";

/** What an owner allowed an OAuth client. Times are milliseconds since the epoch. */
export type Grant = {
  id: string;
  clientId: string;
  clientName: string;
  redirectHost: string;
  scopes: Scope[];
  /** The id of the token that the owner signed in with. The grant ends when that token does. */
  grantedBy: string;
  createdAt: number;
  expiresAt: number;
  lastUsedAt: number | null;
};

export type NewGrant = Omit<Grant, "id" | "createdAt" | "lastUsedAt">;

export interface AuditedRequest {
  /** `api.<name>` or `mcp.<name>`. */
  target: string;
  method: string;
  path: string;
  write: boolean;
  outcome: "answered" | "unanswered" | "refused" | "planned" | "held" | "replayed";
  status: number | null;
}

/** One call of the `execute` tool. */
export interface AuditEntry {
  startedAt: number;
  caller: Pick<Principal, "id" | "name">;
  code: string;
  dryRun: boolean;
  durationMs: number;
  failed: boolean;
  requests: AuditedRequest[];
}

/** One user's credential for an upstream. */
export interface UserSecret {
  /** As it was pasted, or an OAuth access token. */
  value: string;
  refreshToken?: string;
  /** Milliseconds since the epoch. */
  expiresAt?: number;
}

/** Where a value of one token or grant is kept, between its calls. */
export interface StateKey {
  holder: string;
  space: string;
  key: string;
}

/** The API Worker keeps grants beside tokens, so that revoking either holds at once. */
export interface AgentRegistry {
  /** The new grant's id, or null if there are too many. */
  addGrant(grant: NewGrant): Promise<string | null>;
  /** The holder of a grant, or null if it has ended. */
  authenticateGrant(id: string): Promise<Principal | null>;
  listGrants(): Promise<Grant[]>;
  renewGrant(id: string, expiresAt: number): Promise<void>;
  removeGrant(id: string): Promise<void>;
  /** Stores an entry as unfinished, and gives its id once it is on disk. */
  beginAudit(entry: AuditEntry): Promise<number>;
  finishAudit(id: number, entry: AuditEntry): Promise<void>;
  readState(at: StateKey): Promise<string | null>;
  /** Sets a value, or deletes it with `null`, and gives the one before. */
  swapState(at: StateKey, value: string | null, ttlMs: number): Promise<string | null>;
  /** `target` is `api.<name>` or `mcp.<name>`. */
  readCredential(holder: string, target: string): Promise<UserSecret | null>;
  /** `null` deletes. False if the holder has ended. */
  saveCredential(holder: string, target: string, secret: UserSecret | null): Promise<boolean>;
}
