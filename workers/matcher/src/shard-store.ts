import {
  countHashes,
  type Entries,
  HASH_BYTES,
  type HashIndex,
  hashAt,
  joinHashes,
  VARIANTS,
} from "@selvedge/hash-match";
import { migrate } from "@selvedge/platform";

// Hashes are stored in pages, one for each write, because a row for each would make a cold load
// several times slower. A hash's position is its page's `first` plus its place in the page.
// An entry in `pictures` is followed by its variants, in the same page.
const SCHEMA = [
  `CREATE TABLE pages (first INTEGER PRIMARY KEY, hashes BLOB NOT NULL);
   CREATE TABLE labels (position INTEGER PRIMARY KEY, label TEXT NOT NULL);
   CREATE TABLE removed (position INTEGER PRIMARY KEY);
   CREATE TABLE state (length INTEGER NOT NULL, count INTEGER NOT NULL, revision TEXT NOT NULL);
   INSERT INTO state VALUES (0, 0, '')`,
  "CREATE TABLE pictures (position INTEGER PRIMARY KEY)",
];

type Page = { first: number; hashes: ArrayBuffer };

export type ShardState = {
  /** Positions given out. A removed hash keeps its position, so that later ones keep their order. */
  length: number;
  /** Entries, each of which is one position, or more with its variants. */
  count: number;
  /** Random, so that a write which never reached the disk cannot share one with a later write. */
  revision: string;
};

/** One shard's hashes on disk. Each write is one transaction. */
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

  countPictures(): number {
    return this.#sql.exec<{ count: number }>("SELECT count(*) AS count FROM pictures").one().count;
  }

  /** Gives `into` the hashes that were stored since its last one. */
  load(into: HashIndex): void {
    const [start, { length }] = [into.length, this.state()];
    const pages = "SELECT * FROM pages WHERE first >= ? ORDER BY first";
    for (const page of this.#sql.exec<Page>(pages, start)) {
      const hashes = new Uint8Array(page.hashes);
      const upTo = (end: number) =>
        hashes.subarray((into.length - page.first) * HASH_BYTES, (end - page.first) * HASH_BYTES);
      const end = page.first + countHashes(hashes);
      for (const picture of this.#between("pictures", page.first, end)) {
        into.append(upTo(picture + 1));
        into.append(upTo(picture + 1 + VARIANTS), { variants: true });
      }
      into.append(upTo(end));
    }
    if (into.length !== length)
      throw new Error(`Its pages hold ${into.length} of ${length} hashes`);
    for (const position of this.#between("removed", start, length)) into.remove(position);
  }

  /** Stores `entries`, and then leaves `padding` positions empty. */
  append({ hashes, labels, variants }: Required<Entries>, padding: number): void {
    this.#storage.transactionSync(() => {
      const first = this.state().length;
      const parts: Uint8Array[] = [];
      const labelAt: (string | null)[] = [];
      for (const [at, label] of labels.entries()) {
        parts.push(hashAt(hashes, at));
        labelAt.push(label);
        const own = variants.get(at);
        if (!own) continue;
        this.#sql.exec("INSERT INTO pictures VALUES (?)", first + labelAt.length - 1);
        parts.push(own);
        labelAt.push(...Array(VARIANTS).fill(null));
      }
      parts.push(new Uint8Array(padding * HASH_BYTES));
      this.#sql.exec("INSERT INTO pages VALUES (?, ?)", first, joinHashes(parts));
      // A statement's parameters may total 2 MB, which the longest labels of a batch exceed.
      for (let at = 0; at < labelAt.length; at += 1024) {
        this.#sql.exec(
          "INSERT INTO labels SELECT ? + key, value FROM json_each(?) WHERE value IS NOT NULL",
          first + at,
          JSON.stringify(labelAt.slice(at, at + 1024)),
        );
      }
      this.#markRemoved(range(first + labelAt.length, padding));
      this.#revise(labelAt.length + padding, labels.length);
    });
  }

  /**
   * Removes entries, and gives all the positions that they had. Hashes are sensitive, so their
   * bytes are overwritten as well as marked.
   */
  remove(entries: number[]): number[] {
    return this.#storage.transactionSync(() => {
      const positions = entries.flatMap((entry) =>
        range(entry, this.hasVariants(entry) ? 1 + VARIANTS : 1),
      );
      const firstOf = (position: number) => this.#firstOfPage(position);
      for (const [first, members] of Map.groupBy(positions, firstOf)) {
        const hashes = this.#page(first);
        for (const position of members) hashAt(hashes, position - first).fill(0);
        this.#sql.exec("UPDATE pages SET hashes = ? WHERE first = ?", hashes, first);
        this.#markRemoved(members);
      }
      for (const entry of entries) {
        this.#sql.exec("DELETE FROM labels WHERE position = ?", entry);
        this.#sql.exec("DELETE FROM pictures WHERE position = ?", entry);
      }
      this.#revise(0, -entries.length);
      return positions;
    });
  }

  hasVariants(entry: number): boolean {
    return this.#between("pictures", entry, entry + 1).length > 0;
  }

  /** For each position, the entry that it is, or is a variant of, and that entry's label. */
  entriesAt(positions: number[]): { entry: number; label: string | null }[] {
    if (positions.length === 0) return [];
    const query = `
      SELECT entry, label FROM (
        SELECT key, coalesce(
          (SELECT position FROM pictures WHERE position BETWEEN value - ${VARIANTS} AND value),
          value) AS entry
        FROM json_each(?))
      LEFT JOIN labels ON position = entry ORDER BY key`;
    return this.#sql
      .exec<{ entry: number; label: string | null }>(query, JSON.stringify(positions))
      .toArray();
  }

  positionsOf(labels: string[]): number[] {
    if (labels.length === 0) return [];
    const query = "SELECT position FROM labels WHERE label IN (SELECT value FROM json_each(?))";
    return this.#positions(query, JSON.stringify(labels));
  }

  /** The entries of whole pages from the one at `first`, until they span `atLeast` positions. */
  read(first: number, atLeast: number): Required<Entries> & { end: number } {
    const pages = this.#sql
      .exec<Page>("SELECT * FROM pages WHERE first >= ? AND first < ?", first, first + atLeast)
      .toArray();
    const all = joinHashes(pages.map((page) => new Uint8Array(page.hashes)));
    const end = first + countHashes(all);
    const removed = new Set(this.#between("removed", first, end));
    const pictures = new Set(this.#between("pictures", first, end));
    const entries: number[] = [];
    const variants = new Map<number, Uint8Array>();
    for (let position = first; position < end; position++) {
      if (!removed.has(position)) entries.push(position);
      if (!pictures.has(position)) continue;
      const start = (position + 1 - first) * HASH_BYTES;
      variants.set(entries.length - 1, all.slice(start, start + VARIANTS * HASH_BYTES));
      position += VARIANTS;
    }
    const hashes = joinHashes(entries.map((position) => hashAt(all, position - first)));
    return { hashes, labels: this.entriesAt(entries).map(({ label }) => label), variants, end };
  }

  #firstOfPage(position: number): number {
    const query = "SELECT max(first) AS first FROM pages WHERE first <= ?";
    return this.#sql.exec<Page>(query, position).one().first;
  }

  #page(first: number): Uint8Array {
    const query = "SELECT hashes FROM pages WHERE first = ?";
    return new Uint8Array(this.#sql.exec<Page>(query, first).one().hashes);
  }

  #between(table: "removed" | "pictures", start: number, end: number): number[] {
    const query = `SELECT position FROM ${table} WHERE position >= ? AND position < ? ORDER BY 1`;
    return this.#positions(query, start, end);
  }

  #markRemoved(positions: number[]): void {
    this.#sql.exec("INSERT INTO removed SELECT value FROM json_each(?)", JSON.stringify(positions));
  }

  #positions(query: string, ...values: SqlStorageValue[]): number[] {
    return Array.from(this.#sql.exec(query, ...values).raw<[number]>(), ([position]) => position);
  }

  #revise(positions: number, entries: number): void {
    const update = "UPDATE state SET length = length + ?, count = count + ?, revision = ?";
    this.#sql.exec(update, positions, entries, crypto.randomUUID());
  }
}

function range(first: number, length: number): number[] {
  return Array.from({ length }, (_, at) => first + at);
}
