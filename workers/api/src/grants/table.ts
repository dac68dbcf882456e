import type { Grant } from "@selvedge/contract/agents";
import { LAST_USED_STEP_MS } from "../tokens/table.ts";

const MAX_GRANTS = 1_000;

type Row = Omit<Grant, "scopes"> & { scopes: string };

/** The `grants` table. It holds no credential: those are the OAuth provider's, hashed, in KV. */
export class GrantTable {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** False if the table is full. */
  add(grant: Grant): boolean {
    const { id, clientId, clientName, redirectHost, grantedBy, createdAt, expiresAt } = grant;
    const { rowsWritten } = this.#sql.exec(
      `INSERT INTO grants SELECT ?, ?, ?, ?, ?, ?, ?, ?, NULL
       WHERE (SELECT count(*) FROM grants) < ${MAX_GRANTS}`,
      ...[id, clientId, clientName, redirectHost, JSON.stringify(grant.scopes)],
      ...[grantedBy, createdAt, expiresAt],
    );
    return rowsWritten > 0;
  }

  list(now: number): Grant[] {
    return this.#select("ORDER BY rowid", now);
  }

  /** The grant, if it is in force, noting that it was used. */
  use(id: string, now: number): Grant | undefined {
    const [grant] = this.#select("AND id = ?2", now, id);
    if (grant && now - (grant.lastUsedAt ?? 0) > LAST_USED_STEP_MS) {
      this.#sql.exec("UPDATE grants SET lastUsedAt = ? WHERE id = ?", now, id);
    }
    return grant;
  }

  renew(id: string, expiresAt: number): void {
    this.#sql.exec("UPDATE grants SET expiresAt = ? WHERE id = ?", expiresAt, id);
  }

  expired(now: number): string[] {
    const rows = this.#sql.exec<{ id: string }>("SELECT id FROM grants WHERE expiresAt <= ?", now);
    return Array.from(rows, ({ id }) => id);
  }

  #select(clause: string, now: number, ...values: string[]): Grant[] {
    return this.#sql
      .exec<Row>(`SELECT * FROM grants WHERE expiresAt > ?1 ${clause}`, now, ...values)
      .toArray()
      .map((row) => ({ ...row, scopes: JSON.parse(row.scopes) }));
  }
}
