import { ADMIN_ID } from "@selvedge/contract/scopes";

/** Every token and grant, with the id of its maker. */
const ALL = `SELECT id, madeBy, expiresAt FROM tokens
  UNION ALL SELECT id, grantedBy, expiresAt FROM grants`;

/**
 * Who made each token and grant. None outlives its maker: it expires no later, and is removed with
 * it. So checking a credential never has to look at its ancestors.
 */
export class Lineage {
  readonly #storage: DurableObjectStorage;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
  }

  /** When a credential expires: `Infinity` for never, and 0 if it is gone. */
  endOf(id: string): number {
    if (id === ADMIN_ID) return Infinity;
    const [row] = this.#storage.sql.exec<{ expiresAt: number | null }>(
      `SELECT expiresAt FROM (${ALL}) WHERE id = ?`,
      id,
    );
    return row ? (row.expiresAt ?? Infinity) : 0;
  }

  /** Removes a credential, all that descend from it, and their upstream credentials. */
  revoke(id: string): void {
    const { sql } = this.#storage;
    const ids = sql
      .exec<{ id: string }>(
        `WITH RECURSIVE made AS (${ALL}),
           ended(id) AS (SELECT ? UNION SELECT made.id FROM made JOIN ended ON madeBy = ended.id)
         SELECT id FROM ended`,
        id,
      )
      .toArray();
    const ended = JSON.stringify(ids.map((row) => row.id));
    this.#storage.transactionSync(() => {
      for (const rows of ["tokens WHERE id", "grants WHERE id", "credentials WHERE holder"]) {
        sql.exec(`DELETE FROM ${rows} IN (SELECT value FROM json_each(?))`, ended);
      }
    });
  }

  /** Notes which admin token is in use. If it is a new one, all that the last one made ends. */
  adoptAdmin(fingerprint: string): void {
    const { sql } = this.#storage;
    const [known] = sql.exec<{ fingerprint: string }>("SELECT fingerprint FROM admin");
    if (known?.fingerprint === fingerprint) return;
    if (known) this.revoke(ADMIN_ID);
    sql.exec("INSERT OR REPLACE INTO admin (rowid, fingerprint) VALUES (1, ?)", fingerprint);
  }
}
