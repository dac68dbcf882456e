import { countHashes, type Entries, HASH_BYTES, type HashIndex } from "@selvedge/hash-match";
import { migrate } from "@selvedge/platform";

// Hashes are stored in pages, one for each write, because a row for each would make a cold load
// several times slower. A hash's position is its page's `first` plus its place in the page.
const SCHEMA = [
  `CREATE TABLE pages (first INTEGER PRIMARY KEY, hashes BLOB NOT NULL);
   CREATE TABLE labels (position INTEGER PRIMARY KEY, label TEXT NOT NULL);
   CREATE TABLE removed (position INTEGER PRIMARY KEY);
   CREATE TABLE state (length INTEGER NOT NULL, count INTEGER NOT NULL, revision TEXT NOT NULL);
   INSERT INTO state VALUES (0, 0, '')`,
];

type Page = { first: number; hashes: ArrayBuffer };

export type ShardState = {
  /** Positions given out. A removed hash keeps its position, so that later ones keep their order. */
  length: number;
  count: number;
  /** Random, so that a write which never reached the disk cannot share one with a later write. */
  revision: string;
};

/** One shard's hashes on disk. Each write is one transaction, and gives the new revision. */
export class ShardStore {
  readonly #storage: DurableObjectStorage;
  readonly #sql: SqlStorage;

  constructor(storage: DurableObjectStorage) {
    migrate(storage, SCHEMA);
    this.#storage = storage;
    this.#sql = storage.sql;
  }

  state(): ShardState {
    return this.#sql.exec<ShardState>("SELECT * FROM state").one();
  }

  load(into: HashIndex): void {
    for (const { hashes } of this.#sql.exec<Page>("SELECT hashes FROM pages ORDER BY first")) {
      into.append(new Uint8Array(hashes));
    }
    const { length } = this.state();
    if (into.length !== length)
      throw new Error(`Its pages hold ${into.length} of ${length} hashes`);
    for (const position of this.#removedBetween(0, length)) into.remove(position);
  }

  append({ hashes, labels }: Entries): string {
    return this.#storage.transactionSync(() => {
      const first = this.state().length;
      this.#sql.exec("INSERT INTO pages VALUES (?, ?)", first, hashes);
      // A statement's parameters may total 2 MB, which the longest labels of a batch exceed.
      for (let at = 0; at < labels.length; at += 1024) {
        this.#sql.exec(
          "INSERT INTO labels SELECT ? + key, value FROM json_each(?) WHERE value IS NOT NULL",
          first + at,
          JSON.stringify(labels.slice(at, at + 1024)),
        );
      }
      return this.#revise(labels.length, labels.length);
    });
  }

  /** Hashes are sensitive, so their bytes are overwritten as well as marked. */
  remove(positions: number[]): string {
    return this.#storage.transactionSync(() => {
      const firstOf = (position: number) => this.#firstOfPage(position);
      for (const [first, members] of Map.groupBy(positions, firstOf)) {
        const hashes = this.#page(first);
        for (const position of members) {
          hashes.fill(0, (position - first) * HASH_BYTES, (position - first + 1) * HASH_BYTES);
          this.#sql.exec("INSERT INTO removed VALUES (?)", position);
          this.#sql.exec("DELETE FROM labels WHERE position = ?", position);
        }
        this.#sql.exec("UPDATE pages SET hashes = ? WHERE first = ?", hashes, first);
      }
      return this.#revise(0, -positions.length);
    });
  }

  labels(positions: number[]): Map<number, string> {
    if (positions.length === 0) return new Map();
    const query =
      "SELECT position, label FROM labels WHERE position IN (SELECT value FROM json_each(?))";
    return new Map(this.#sql.exec(query, JSON.stringify(positions)).raw<[number, string]>());
  }

  positionsOf(labels: string[]): number[] {
    if (labels.length === 0) return [];
    const query = "SELECT position FROM labels WHERE label IN (SELECT value FROM json_each(?))";
    return this.#positions(query, JSON.stringify(labels));
  }

  /** Whole pages from the one that starts at `first`, until they hold `atLeast` positions. */
  read(first: number, atLeast: number): { hashes: Uint8Array; positions: number[] } {
    const pages = this.#sql
      .exec<Page>("SELECT * FROM pages WHERE first >= ? AND first < ?", first, first + atLeast)
      .toArray();
    const hashes = new Uint8Array(pages.reduce((sum, page) => sum + page.hashes.byteLength, 0));
    for (const page of pages) {
      hashes.set(new Uint8Array(page.hashes), (page.first - first) * HASH_BYTES);
    }
    const all = Array.from({ length: countHashes(hashes) }, (_, index) => first + index);
    const removed = new Set(this.#removedBetween(first, first + all.length));
    return { hashes, positions: all.filter((position) => !removed.has(position)) };
  }

  #firstOfPage(position: number): number {
    const query = "SELECT max(first) AS first FROM pages WHERE first <= ?";
    return this.#sql.exec<Page>(query, position).one().first;
  }

  #page(first: number): Uint8Array {
    const query = "SELECT hashes FROM pages WHERE first = ?";
    return new Uint8Array(this.#sql.exec<Page>(query, first).one().hashes);
  }

  #removedBetween(start: number, end: number): number[] {
    const query = "SELECT position FROM removed WHERE position >= ? AND position < ?";
    return this.#positions(query, start, end);
  }

  #positions(query: string, ...values: SqlStorageValue[]): number[] {
    return Array.from(this.#sql.exec(query, ...values).raw<[number]>(), ([position]) => position);
  }

  #revise(positions: number, hashes: number): string {
    const revision = crypto.randomUUID();
    const update = "UPDATE state SET length = length + ?, count = count + ?, revision = ?";
    this.#sql.exec(update, positions, hashes, revision);
    return revision;
  }
}
