import { errorMessage, migrate } from "@selvedge/platform";
import {
  absentValueOf,
  type ColumnBatch,
  type DatasetName,
  datasets,
  encodeInParts,
  fieldOf,
  type Value,
} from "../index.ts";
import type { ClickHouse } from "./clickhouse.ts";

const SCHEMA = [
  `
  -- "prepared" is the server and schema last set up, so that waking up costs no statements.
  CREATE TABLE state (prepared TEXT, lastError TEXT);
  INSERT INTO state VALUES (NULL, NULL);

  CREATE TABLE batches (id TEXT UNIQUE NOT NULL);

  -- Rows that share a token go as one insert. It is stored before the first try, so that a retry
  -- has the same token and the same events.
  CREATE TABLE queue (dataset TEXT NOT NULL, size INTEGER NOT NULL, body BLOB NOT NULL, token TEXT);`,
];

/** A month of one busy isolate's batches, in about 1 GB. */
const REMEMBERED_BATCHES = 10_000_000;
const MAX_ROW_BYTES = 1_500_000;
const MAX_INSERT_BYTES = 4_000_000;
const MAX_INSERT_BATCHES = 1000;
/** A Durable Object holds 10 GB. This is about 20 million requests. */
const MAX_OUTBOX_BYTES = 8_000_000_000;

export interface OutboxStatus {
  /** Events that ClickHouse has yet to take. */
  buffered: number;
  lastError: string | null;
}

type Destination = Pick<ClickHouse, "url" | "schema" | "prepare" | "insert">;
type Queued = { body: ArrayBuffer };

function merge(id: string, dataset: DatasetName, rows: Queued[]): ColumnBatch {
  const parts: Record<string, Value[]>[] = rows.map(({ body }) =>
    JSON.parse(new TextDecoder().decode(body)),
  );
  const columns = ["time", ...Object.keys(datasets[dataset].fields)].map((name) => {
    const absent = absentValueOf(fieldOf(datasets[dataset], name));
    return [name, parts.flatMap((part) => part[name] ?? part.time?.map(() => absent))];
  });
  return { id, dataset, columns: Object.fromEntries(columns) };
}

/** Holds batches in SQLite until ClickHouse has them, and joins small ones into few inserts. */
export class Outbox {
  readonly #storage: DurableObjectStorage;
  readonly #sql: SqlStorage;
  readonly #maxBytes: number;

  constructor(storage: DurableObjectStorage, maxBytes = MAX_OUTBOX_BYTES) {
    this.#storage = storage;
    this.#sql = storage.sql;
    this.#maxBytes = maxBytes;
    migrate(storage, SCHEMA);
  }

  /** Returns how many events were new. */
  append(batch: ColumnBatch): number {
    if (this.#sql.databaseSize > this.#maxBytes) {
      throw new Error(`The ClickHouse outbox is full, at ${this.#maxBytes} bytes`);
    }
    return this.#storage.transactionSync(() => {
      const [taken] = this.#sql
        .exec("INSERT OR IGNORE INTO batches VALUES (?) RETURNING rowid", batch.id)
        .toArray();
      if (!taken) return 0;
      this.#sql.exec(
        "DELETE FROM batches WHERE rowid <= ?",
        Number(taken.rowid) - REMEMBERED_BATCHES,
      );
      for (const { events, body } of encodeInParts(
        batch,
        MAX_ROW_BYTES,
        ({ columns }) => columns,
      )) {
        this.#sql.exec("INSERT INTO queue VALUES (?, ?, ?, NULL)", batch.dataset, events, body);
      }
      return batch.columns.time.length;
    });
  }

  /** Makes one insert of the oldest batches. Resolves to false if there were none. */
  async sendNext(destination: Destination): Promise<boolean> {
    const claim = this.#claim();
    if (!claim) return false;
    const { token, dataset, last } = claim;
    const claimed = "FROM queue WHERE rowid <= ? AND token = ?";
    try {
      await this.#prepare(destination);
      const rows = this.#sql
        .exec<Queued>(`SELECT body ${claimed} ORDER BY rowid`, last, token)
        .toArray();
      await destination.insert(merge(token, dataset, rows));
    } catch (error) {
      // The server may be a new, empty one: set it up again before the next try.
      this.#sql.exec("UPDATE state SET prepared = NULL, lastError = ?", errorMessage(error));
      throw error;
    }
    this.#sql.exec(`DELETE ${claimed}`, last, token);
    this.#sql.exec("UPDATE state SET lastError = NULL WHERE lastError IS NOT NULL");
    return true;
  }

  status(): OutboxStatus {
    return this.#sql
      .exec<{ buffered: number; lastError: string | null }>(
        "SELECT (SELECT total(size) FROM queue) AS buffered, lastError FROM state",
      )
      .one();
  }

  #claim(): { token: string; dataset: DatasetName; last: number } | undefined {
    const oldest = this.#sql
      .exec<{ id: number; dataset: DatasetName; bytes: number; token: string | null }>(
        "SELECT rowid AS id, dataset, length(body) AS bytes, token FROM queue ORDER BY rowid LIMIT ?",
        MAX_INSERT_BATCHES,
      )
      .toArray();
    const [first] = oldest;
    if (!first) return undefined;
    const { dataset } = first;
    if (first.token) {
      return {
        token: first.token,
        dataset,
        last: oldest.findLast((row) => row.token)?.id ?? first.id,
      };
    }
    let bytes = 0;
    let last = first.id;
    for (const row of oldest.filter((row) => row.dataset === dataset)) {
      bytes += row.bytes;
      if (bytes <= MAX_INSERT_BYTES) last = row.id;
    }
    const token = crypto.randomUUID();
    this.#sql.exec(
      "UPDATE queue SET token = ? WHERE rowid <= ? AND dataset = ?",
      token,
      last,
      dataset,
    );
    return { token, dataset, last };
  }

  async #prepare(destination: Destination): Promise<void> {
    const wanted = [destination.url, ...destination.schema].join("\n");
    if (this.#sql.exec("SELECT prepared FROM state").one().prepared === wanted) return;
    await destination.prepare();
    this.#sql.exec("UPDATE state SET prepared = ?", wanted);
  }
}
