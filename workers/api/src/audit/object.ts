import { DurableObject } from "cloudflare:workers";
import type { AuditEntry } from "@selvedge/contract/agents";
import { migrate } from "@selvedge/platform";
import type { Env } from "../env.ts";

const DAY_MS = 86_400_000;
export const AUDIT_RETENTION_DAYS = 30;
/** Half of what a Durable Object holds. Past it, the oldest entries go early. */
const MAX_DATABASE_BYTES = 5e9;
/** A page stops early at this much text, so that it fits an isolate and an RPC message. */
const MAX_PAGE_LENGTH = 4_000_000;

const MIGRATIONS = [
  `CREATE TABLE entries (
     id INTEGER PRIMARY KEY AUTOINCREMENT, startedAt INTEGER NOT NULL, caller TEXT NOT NULL,
     json TEXT NOT NULL);
   CREATE INDEX entries_by_caller ON entries (caller, id);
   CREATE INDEX entries_by_time ON entries (startedAt);`,
];

export interface AuditQuery {
  caller?: string;
  /** Only entries with a lower id. */
  before?: number;
  limit: number;
}

export interface AuditPage {
  entries: (AuditEntry & { id: number; unfinished?: true })[];
  hasMore: boolean;
}

/** What agents ran. It is apart from the zone, so that a busy agent delays no sign-in. */
export class AuditLog extends DurableObject<Env> {
  readonly #sql = this.ctx.storage.sql;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(ctx.storage, MIGRATIONS);
  }

  /** A Durable Object answers only once its writes are on disk. */
  async begin(entry: AuditEntry): Promise<number> {
    const { id } = this.#sql
      .exec<{ id: number }>(
        "INSERT INTO entries (startedAt, caller, json) VALUES (?, ?, ?) RETURNING id",
        ...[entry.startedAt, entry.caller.id, JSON.stringify({ ...entry, unfinished: true })],
      )
      .one();
    if (this.#sql.databaseSize > MAX_DATABASE_BYTES) {
      this.#sql.exec(
        "DELETE FROM entries WHERE id IN (SELECT id FROM entries ORDER BY id LIMIT 100)",
      );
    }
    if ((await this.ctx.storage.getAlarm()) === null) await this.#sweepTomorrow();
    return id;
  }

  finish(id: number, entry: AuditEntry): void {
    this.#sql.exec("UPDATE entries SET json = ? WHERE id = ?", JSON.stringify(entry), id);
  }

  /** Newest first. */
  list({ caller, before = Number.MAX_SAFE_INTEGER, limit }: AuditQuery): AuditPage {
    const rows = this.#sql.exec<{ id: number; json: string }>(
      // The + keeps SQLite off the time index, which would make it sort every entry.
      `SELECT id, json FROM entries
       WHERE id < ? AND +startedAt > ? ${caller ? "AND caller = ?" : ""} ORDER BY id DESC LIMIT ?`,
      ...[before, oldestKept(), ...(caller ? [caller] : []), limit + 1],
    );
    const entries: AuditPage["entries"] = [];
    let length = 0;
    for (const { id, json } of rows) {
      if (entries.length === limit || length > MAX_PAGE_LENGTH) return { entries, hasMore: true };
      entries.push({ id, ...JSON.parse(json) });
      length += json.length;
    }
    return { entries, hasMore: false };
  }

  override async alarm(): Promise<void> {
    this.#sql.exec("DELETE FROM entries WHERE startedAt <= ?", oldestKept());
    if (this.list({ limit: 1 }).entries.length > 0) await this.#sweepTomorrow();
  }

  #sweepTomorrow(): Promise<void> {
    return this.ctx.storage.setAlarm(Date.now() + DAY_MS);
  }
}

function oldestKept(): number {
  return Date.now() - AUDIT_RETENTION_DAYS * DAY_MS;
}
