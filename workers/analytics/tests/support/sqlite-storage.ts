import { DatabaseSync, type SQLInputValue } from "node:sqlite";

const MAX_ROW_BYTES = 2_000_000;

function toNode(value: unknown): SQLInputValue {
  if (!(value instanceof ArrayBuffer)) return value as SQLInputValue;
  // An empty buffer has no address, and SQLite would bind that as NULL.
  return value.byteLength === 0 ? new Uint8Array(new ArrayBuffer(1), 0, 0) : new Uint8Array(value);
}

const fromNode = (value: unknown) => (value instanceof Uint8Array ? value.slice().buffer : value);
const sizeOf = (value: SQLInputValue) =>
  typeof value === "string" || value instanceof Uint8Array ? Buffer.byteLength(value) : 8;

/** A Durable Object's SQL storage over Node's SQLite, with the limit on a row that production has. */
export function sqliteStorage(): DurableObjectStorage {
  const database = new DatabaseSync(":memory:");
  const sql = {
    exec(query: string, ...bindings: unknown[]) {
      const values = bindings.map(toNode);
      if (values.reduce<number>((sum, value) => sum + sizeOf(value), 0) > MAX_ROW_BYTES)
        throw new Error("SQLITE_TOOBIG");
      const found = query.includes(";")
        ? (database.exec(query) ?? [])
        : database.prepare(query).all(...values);
      const rows = found.map((row) =>
        Object.fromEntries(Object.entries(row).map(([name, value]) => [name, fromNode(value)])),
      );
      return { toArray: () => rows, one: () => rows[0] };
    },
    get databaseSize() {
      return database
        .prepare(
          "SELECT (page_count - freelist_count) * page_size AS size FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
        )
        .get()?.size;
    },
  };
  function transactionSync<T>(work: () => T): T {
    database.exec("SAVEPOINT work");
    try {
      return work();
    } catch (error) {
      database.exec("ROLLBACK TO work");
      throw error;
    } finally {
      database.exec("RELEASE work");
    }
  }
  return { sql, transactionSync } as unknown as DurableObjectStorage;
}
