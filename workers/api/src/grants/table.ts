import type { Grant } from "@selvedge/contract/agents";
import { ADMIN_ID } from "@selvedge/contract/scopes";
import { LAST_USED_STEP_MS } from "../tokens/table.ts";

const MAX_GRANTS = 1_000;

type Row = Omit<Grant, "scopes"> & { scopes: string };

/** With the time as its first parameter. */
const IN_FORCE = `expiresAt > ?1 AND (grantedBy = '${ADMIN_ID}' OR EXISTS (
  SELECT 1 FROM tokens WHERE tokens.id = grantedBy AND coalesce(tokens.expiresAt > ?1, true)))`;

/** The `grants` table. It holds no credential: those are the OAuth provider's, hashed, in KV. */
export class GrantTable {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** False if the table is full. */
  add(grant: Grant): boolean {
    const { id, clientId, clientName, redirectHost, grantedBy, createdAt, expiresAt } = grant;
    this.#sql.exec(`DELETE FROM grants WHERE NOT (${IN_FORCE})`, createdAt);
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

  remove(id: string): boolean {
    return this.#sql.exec("DELETE FROM grants WHERE id = ?", id).rowsWritten > 0;
  }

  #select(clause: string, now: number, ...values: string[]): Grant[] {
    return this.#sql
      .exec<Row>(`SELECT * FROM grants WHERE ${IN_FORCE} ${clause}`, now, ...values)
      .toArray()
      .map((row) => ({ ...row, scopes: JSON.parse(row.scopes) }));
  }
}
