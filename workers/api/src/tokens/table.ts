import type { Scope } from "@selvedge/contract/scopes";

export const MAX_TOKENS = 1_000;
/** `lastUsedAt` is this coarse, so that most requests write nothing. */
export const LAST_USED_STEP_MS = 60_000;

/** Times are milliseconds since the epoch. */
export type StoredToken = {
  id: string;
  name: string;
  scopes: Scope[];
  /** The id of the token or grant that made it, or `ADMIN_ID`. */
  madeBy: string;
  issuedAt: number;
  notBefore: number | null;
  expiresAt: number | null;
  lastUsedAt: number | null;
};

type Row = Omit<StoredToken, "scopes"> & { scopes: string };

const COLUMNS = "id, name, scopes, madeBy, issuedAt, notBefore, expiresAt, lastUsedAt";

export function statusOf(token: StoredToken, now: number): "active" | "disabled" | "expired" {
  if (token.expiresAt !== null && token.expiresAt <= now) return "expired";
  return token.notBefore !== null && token.notBefore > now ? "disabled" : "active";
}

/** The `tokens` table. It holds each token's SHA-256, never its value. */
export class TokenTable {
  readonly #sql: SqlStorage;

  constructor(sql: SqlStorage) {
    this.#sql = sql;
  }

  /** False if the table is full. */
  add(token: StoredToken, hash: string): boolean {
    const { id, name, scopes, madeBy, issuedAt, notBefore, expiresAt, lastUsedAt } = token;
    const { rowsWritten } = this.#sql.exec(
      `INSERT INTO tokens (hash, ${COLUMNS})
       SELECT ?, ?, ?, ?, ?, ?, ?, ?, ? WHERE (SELECT count(*) FROM tokens) < ${MAX_TOKENS}`,
      ...[hash, id, name, JSON.stringify(scopes), madeBy],
      ...[issuedAt, notBefore, expiresAt, lastUsedAt],
    );
    return rowsWritten > 0;
  }

  list(): StoredToken[] {
    return this.#select("ORDER BY rowid");
  }

  /** The active token with this hash, noting that it was used. */
  use(hash: string, now: number): StoredToken | undefined {
    const [token] = this.#select("WHERE hash = ?", hash);
    if (!token || statusOf(token, now) !== "active") return undefined;
    if (now - (token.lastUsedAt ?? 0) > LAST_USED_STEP_MS) {
      this.#sql.exec("UPDATE tokens SET lastUsedAt = ? WHERE id = ?", now, token.id);
    }
    return token;
  }

  get(id: string): StoredToken | undefined {
    return this.#select("WHERE id = ?", id)[0];
  }

  #select(clause: string, ...values: string[]): StoredToken[] {
    return this.#sql
      .exec<Row>(`SELECT ${COLUMNS} FROM tokens ${clause}`, ...values)
      .toArray()
      .map((row) => ({ ...row, scopes: JSON.parse(row.scopes) }));
  }
}
