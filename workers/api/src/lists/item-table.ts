import type { ListItem } from "@selvedge/rules/lists";

// `position` is the order in which items were added. `twin` is 0, except that version 1 took two
// spellings of one range for two items, and both are kept.
export const ITEM_SCHEMA = `
  CREATE TABLE items (
    list INTEGER NOT NULL, position INTEGER NOT NULL, id TEXT NOT NULL, key TEXT NOT NULL,
    twin INTEGER NOT NULL, value TEXT NOT NULL, comment TEXT, at INTEGER NOT NULL,
    PRIMARY KEY (list, position)) WITHOUT ROWID;
  CREATE UNIQUE INDEX items_by_key ON items (list, key, twin);
  CREATE INDEX items_by_id ON items (list, id);

  CREATE TABLE edits (list INTEGER PRIMARY KEY, lastPosition INTEGER NOT NULL);
  CREATE TABLE undo (list, position, id, key, twin, value, comment, at, PRIMARY KEY (list, position));
  ${["UPDATE", "DELETE"].map(keepOldRow).join("")}`;

/** Rows past an edit's last position are its own, and undoing it just deletes them. */
function keepOldRow(event: string): string {
  return `CREATE TRIGGER undo_${event.toLowerCase()} BEFORE ${event} ON items
    WHEN old.position <= (SELECT lastPosition FROM edits WHERE list = old.list)
      AND NOT EXISTS (SELECT 1 FROM undo WHERE list = old.list AND position = old.position)
    BEGIN
      INSERT INTO undo
      VALUES (old.list, old.position, old.id, old.key, old.twin, old.value, old.comment, old.at);
    END;`;
}

const PAGE_ROWS = 5_000;

export type ItemRow = Required<ListItem> & { position: number; key: string };

/**
 * One list's rows. An edit is many short statements with an undo log, not one transaction: that
 * would either hold the thread for seconds, or be cut off by the runtime after 30.
 */
export class ItemTable {
  readonly #sql: SqlStorage;
  readonly #list: number;

  constructor(sql: SqlStorage, list: number) {
    this.#sql = sql;
    this.#list = list;
  }

  begin(): void {
    this.#exec("INSERT INTO edits VALUES (?1, ?2)", this.lastPosition());
  }

  commit(): void {
    this.#exec("DELETE FROM undo WHERE list = ?1");
    this.#exec("DELETE FROM edits WHERE list = ?1");
  }

  /** Undoes an edit that was begun and not committed. It can itself be cut short and run again. */
  async rollBack(): Promise<void> {
    const [last] = this.#column<number>("SELECT lastPosition FROM edits WHERE list = ?1");
    if (last === undefined) return;
    await this.clear(last);
    this.#exec("INSERT OR REPLACE INTO items SELECT * FROM undo WHERE list = ?1");
    this.commit();
  }

  async clear(after = 0): Promise<void> {
    for await (const _ of this.prune(after, this.lastPosition(), new Set()));
  }

  get(id: string): ItemRow | undefined {
    return this.#exec<ItemRow>(
      "SELECT * FROM items INDEXED BY items_by_id WHERE list = ?1 AND id = ?2",
      id,
    ).toArray()[0];
  }

  valueAt(key: string): string | undefined {
    return this.#column<string>(
      "SELECT value FROM items INDEXED BY items_by_key WHERE list = ?1 AND key = ?2",
      key,
    )[0];
  }

  /** The rows after a position, a page at a time. Other work runs between pages. */
  async *pages(after = 0, size = PAGE_ROWS): AsyncGenerator<ItemRow[]> {
    for (let [position, limit] = [after, size]; ; limit = PAGE_ROWS) {
      const rows = this.#exec<ItemRow>(
        `SELECT position, id, key, value, comment, at FROM items
         WHERE list = ?1 AND position > ?2 ORDER BY position LIMIT ?3`,
        ...[position, limit],
      ).toArray();
      yield rows;
      if (rows.length < limit) return;
      position = rows[limit - 1]?.position ?? 0;
      await scheduler.wait(0);
    }
  }

  /** Each key once, in order. Leaving out the values saves reading the rows themselves. */
  sorted(withValues: boolean): IteratorObject<[key: string, value: string]> {
    const rows = this.#exec(
      `SELECT key, ${withValues ? "value" : "''"} FROM items INDEXED BY items_by_key
       WHERE list = ?1 GROUP BY key ORDER BY key`,
    );
    return Iterator.from(rows.raw<[string, string]>());
  }

  lastPosition(): number {
    return (
      this.#column<number>("SELECT coalesce(max(position), 0) FROM items WHERE list = ?1")[0] ?? 0
    );
  }

  /**
   * Adds a JSON array of `NewItem`. An item whose key is present keeps its ID and position, and
   * its row is written only if it differs. Gives the number of new rows, and the keys written.
   */
  upsert(batch: string, idPrefix: string, now: number): { added: number; keys: string[] } {
    const last = this.lastPosition();
    const keys = this.#column<string>(
      `INSERT INTO items
       SELECT ?1, ?3 + item.key, printf('%s%08x', ?4, ?3 + item.key), item.value ->> 0, 0,
         item.value ->> 1, item.value ->> 2, ?5
       FROM json_each(?2) AS item WHERE true
       ON CONFLICT (list, key, twin) DO UPDATE
       SET value = excluded.value, comment = excluded.comment, at = excluded.at
       WHERE value != excluded.value OR comment IS NOT excluded.comment
       RETURNING key`,
      ...[batch, last + 1, idPrefix, now],
    );
    const [added = 0] = this.#column<number>(
      "SELECT count(*) FROM items WHERE list = ?1 AND position > ?2",
      last,
    );
    return { added, keys };
  }

  /** The positions of a batch's items. */
  positionsOf(batch: string): number[] {
    return this.#column(
      `SELECT position FROM json_each(?2) AS item CROSS JOIN items INDEXED BY items_by_key
       WHERE list = ?1 AND items.key = item.value ->> 0 AND twin = 0`,
      batch,
    );
  }

  /** Deletes the rows between two positions that are not kept, and yields their keys. */
  async *prune(from: number, upTo: number, kept: ReadonlySet<number>): AsyncGenerator<string[]> {
    for (let after = from; ; await scheduler.wait(0)) {
      const positions = this.#column<number>(
        `SELECT position FROM items WHERE list = ?1 AND position > ?2 AND position <= ?3
         ORDER BY position LIMIT ${PAGE_ROWS}`,
        ...[after, upTo],
      );
      yield this.remove(positions.filter((position) => !kept.has(position)));
      if (positions.length < PAGE_ROWS) return;
      after = positions.at(-1) ?? upTo;
    }
  }

  /** Gives the key of each row that was deleted. */
  remove(positions: number[]): string[] {
    return this.#column(
      `DELETE FROM items WHERE list = ?1 AND position IN (SELECT value FROM json_each(?2))
       RETURNING key`,
      JSON.stringify(positions),
    );
  }

  /** Stores an item of version 1 as it was. */
  restore(position: number, key: string, { id, value, comment, at }: ListItem): void {
    this.#exec(
      `INSERT INTO items SELECT ?1, ?2, ?3, ?4, count(*), ?5, ?6, ?7
       FROM items INDEXED BY items_by_key WHERE list = ?1 AND key = ?4`,
      ...[position, id, key, value, comment ?? null, at],
    );
  }

  #exec<Row extends Record<string, SqlStorageValue>>(query: string, ...values: SqlStorageValue[]) {
    return this.#sql.exec<Row>(query, this.#list, ...values);
  }

  #column<Value extends SqlStorageValue>(query: string, ...values: SqlStorageValue[]): Value[] {
    return Array.from(this.#exec(query, ...values).raw<[Value]>(), ([value]) => value);
  }
}
