import { DurableObject } from "cloudflare:workers";
import type { Grant, NewGrant, UserSecret } from "@selvedge/contract/agents";
import type { ZoneIdentity } from "@selvedge/contract/api";
import type { StoredDocument, ZoneChanges } from "@selvedge/contract/documents";
import type { ServerReport } from "@selvedge/contract/origins";
import { errorMessage, log, migrate } from "@selvedge/platform";
import { newId } from "@selvedge/platform/id";
import { CredentialTable } from "../agents/credential-table.ts";
import type { Env } from "../env.ts";
import { GrantTable } from "../grants/table.ts";
import { deriveAdminKeys } from "../tokens/admin-keys.ts";
import { Lineage } from "../tokens/lineage.ts";
import { type StoredToken, TokenTable } from "../tokens/table.ts";
import { publish } from "./published.ts";

const WITH_CACHE_RULES = `replace(replace(scopes,
  '"firewall:read"', '"firewall:read","rules.cache:read"'),
  '"firewall:write"', '"firewall:write","rules.cache:write"')`;

const MIGRATIONS = [
  `CREATE TABLE identity (zoneId TEXT NOT NULL, accountId TEXT NOT NULL, createdAt INTEGER NOT NULL);
   CREATE TABLE documents (
     name TEXT PRIMARY KEY, version INTEGER NOT NULL, revision INTEGER NOT NULL,
     modifiedAt INTEGER NOT NULL, json TEXT NOT NULL);
   CREATE TABLE tokens (
     id TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, name TEXT NOT NULL, scopes TEXT NOT NULL,
     issuedAt INTEGER NOT NULL, notBefore INTEGER, expiresAt INTEGER, lastUsedAt INTEGER);
   CREATE TABLE grants (
     id TEXT PRIMARY KEY, clientId TEXT NOT NULL, clientName TEXT NOT NULL,
     redirectHost TEXT NOT NULL, scopes TEXT NOT NULL, grantedBy TEXT NOT NULL,
     createdAt INTEGER NOT NULL, expiresAt INTEGER NOT NULL, lastUsedAt INTEGER);`,
  // Version 1 did not record a token's maker, so each counts as the admin token's. Its scope
  // `firewall` covered cache rules too.
  `ALTER TABLE tokens ADD COLUMN madeBy TEXT NOT NULL DEFAULT 'admin';
   DELETE FROM grants WHERE grantedBy != 'admin' AND grantedBy NOT IN (SELECT id FROM tokens);
   UPDATE grants SET expiresAt = tokens.expiresAt FROM tokens
     WHERE tokens.id = grantedBy AND tokens.expiresAt < grants.expiresAt;
   UPDATE tokens SET scopes = ${WITH_CACHE_RULES};
   UPDATE grants SET scopes = ${WITH_CACHE_RULES};
   CREATE TABLE admin (fingerprint TEXT NOT NULL);
   CREATE TABLE credentials (
     holder TEXT NOT NULL, target TEXT NOT NULL, sealed BLOB NOT NULL,
     PRIMARY KEY (holder, target));`,
];

/** KV takes one write a second to a key. */
const REPUBLISH_MS = 1_500;

type DocumentRow = { [Key in keyof StoredDocument]: StoredDocument[Key] };

/** The zone's one source of truth: its identity, documents, tokens and grants. */
export class Zone extends DurableObject<Env> {
  readonly #sql = this.ctx.storage.sql;
  readonly #tokens = new TokenTable(this.#sql);
  readonly #grants = new GrantTable(this.#sql);
  readonly #lineage = new Lineage(this.ctx.storage);
  /** In memory alone: a gateway repeats it within a minute. */
  #origins: ServerReport[] = [];
  /** Their key comes from the admin token, so without one there are none. */
  #credentials: CredentialTable | undefined;
  #publishing: Promise<void> = Promise.resolve();

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(ctx.storage, MIGRATIONS);
    this.#sql.exec(
      "INSERT INTO identity SELECT ?, ?, ? WHERE NOT EXISTS (SELECT 1 FROM identity)",
      newId(),
      newId(),
      Date.now(),
    );
    void ctx.blockConcurrencyWhile(async () => {
      if (!env.SELVEDGE_TOKEN) return;
      const keys = await deriveAdminKeys(env.SELVEDGE_TOKEN, this.identity().zoneId);
      this.#lineage.adoptAdmin(keys.fingerprint);
      this.#credentials = new CredentialTable(this.#sql, keys.sealingKey);
    });
  }

  identity(): ZoneIdentity {
    return this.#sql
      .exec<{ zoneId: string; accountId: string; createdAt: number }>("SELECT * FROM identity")
      .one();
  }

  reportOrigins(servers: ServerReport[]): void {
    this.#origins = servers;
  }

  originReports(): ServerReport[] {
    return this.#origins;
  }

  read(name: string): StoredDocument | undefined {
    return this.#sql.exec<DocumentRow>("SELECT * FROM documents WHERE name = ?", name).toArray()[0];
  }

  changesSince(revision: number): ZoneChanges {
    const documents = this.#sql
      .exec<DocumentRow>("SELECT * FROM documents WHERE revision > ?", revision)
      .toArray();
    return { revision: this.#revision(), documents };
  }

  /** Writes a document unless it has changed since `expectedRevision`, which is 0 for a new one. */
  async swap(
    { name, version, json }: Pick<StoredDocument, "name" | "version" | "json">,
    expectedRevision: number,
  ): Promise<boolean> {
    if ((this.read(name)?.revision ?? 0) !== expectedRevision) return false;
    const now = Date.now();
    // Revisions follow the clock, so they keep rising even after a restore to an earlier state.
    const revision = Math.max(this.#revision() + 1, now);
    this.#sql.exec(
      "INSERT OR REPLACE INTO documents VALUES (?, ?, ?, ?, ?)",
      ...[name, version, revision, now, json],
    );
    // The alarm is stored with the write, so that a crash cannot leave KV behind for good.
    await this.ctx.storage.setAlarm(now + REPUBLISH_MS);
    await this.#publish();
    return true;
  }

  override async alarm(): Promise<void> {
    await this.#publish();
  }

  addToken(token: StoredToken, hash: string): "added" | "full" | "in use" | "maker ended" {
    // A script that is still running can act for a maker that has just been revoked.
    if (this.#lineage.endOf(token.madeBy) <= Date.now()) return "maker ended";
    if (this.#tokens.get(token.id)?.lastUsedAt) return "in use";
    this.removeToken(token.id);
    return this.#tokens.add(token, hash) ? "added" : "full";
  }

  listTokens(): StoredToken[] {
    return this.#tokens.list();
  }

  useToken(hash: string): StoredToken | undefined {
    return this.#tokens.use(hash, Date.now());
  }

  removeToken(id: string): boolean {
    const found = this.#tokens.get(id) !== undefined;
    if (found) this.#lineage.revoke(id);
    return found;
  }

  addGrant(grant: NewGrant): string | null {
    const [id, createdAt] = [newId(), Date.now()];
    for (const expired of this.#grants.expired(createdAt)) this.#lineage.revoke(expired);
    const expiresAt = Math.min(grant.expiresAt, this.#lineage.endOf(grant.grantedBy));
    return this.#grants.add({ ...grant, id, createdAt, expiresAt, lastUsedAt: null }) ? id : null;
  }

  listGrants(): Grant[] {
    return this.#grants.list(Date.now());
  }

  useGrant(id: string): Grant | undefined {
    return this.#grants.use(id, Date.now());
  }

  renewGrant(id: string, expiresAt: number): void {
    const grant = this.useGrant(id);
    if (grant) this.#grants.renew(id, Math.min(expiresAt, this.#lineage.endOf(grant.grantedBy)));
  }

  removeGrant(id: string): boolean {
    const found = this.useGrant(id) !== undefined;
    if (found) this.#lineage.revoke(id);
    return found;
  }

  async readCredential(holder: string, target: string): Promise<UserSecret | null> {
    return (await this.#credentials?.read(holder, target)) ?? null;
  }

  async saveCredential(holder: string, target: string, secret: UserSecret | null) {
    if (!this.#credentials) throw new Error("Credentials cannot be kept without an admin token");
    if (this.#lineage.endOf(holder) <= Date.now()) return false;
    await this.#credentials.save(holder, target, secret);
    return true;
  }

  #revision(): number {
    return this.#sql
      .exec<{ revision: number }>("SELECT coalesce(max(revision), 0) AS revision FROM documents")
      .one().revision;
  }

  /** One write at a time, so that an older copy never lands on a newer one. */
  #publish(): Promise<void> {
    this.#publishing = this.#publishing.then(async () => {
      try {
        const changes = this.changesSince(0);
        await publish(this.env, changes);
        if (changes.revision === this.#revision()) await this.ctx.storage.deleteAlarm();
      } catch (error) {
        log("warn", "zone.publish_failed", { error: errorMessage(error) });
        await this.ctx.storage.setAlarm(Date.now() + REPUBLISH_MS);
      }
    });
    return this.#publishing;
  }
}
