import { migrate } from "@selvedge/platform";
import {
  type ColumnBatch,
  DATASET_NAMES,
  type DatasetName,
  datasets,
  type EventQuery,
  encodeInParts,
  type GroupQuery,
  type Row,
  type Selection,
} from "../index.ts";
import { keysIn } from "./group-keys.ts";
import { GroupTable, type PartialGroups } from "./group-table.ts";
import { bestFirst, canImprove, listEvents, mergeRows } from "./list-events.ts";
import { compileSelection } from "./mask.ts";
import { SCHEMA } from "./schema.ts";
import { withScratch } from "./scratch.ts";
import { cached, concat, readerOf, type Segment, stage, stagedSegment } from "./segment.ts";
import { HALF_ROW_BYTES, readSegment, type SegmentInfo, writeSegment } from "./segment-table.ts";
import { addToCensus, type Census, emptyCensus, type Slice, WHOLE } from "./slices.ts";

/** Staged batches are parsed by every query, so few may wait. */
const MAX_STAGED_BATCHES = 64;
const MAX_STAGED_EVENTS = 16_384;

/**
 * One SQLite database of events. A batch is staged as one row; staged batches are folded into
 * segments that hold each column as a blob. A query then reads only the columns it names, and
 * rows written, which Durable Objects bill, go with batches rather than events.
 */
export class Shard {
  readonly #storage: DurableObjectStorage;
  readonly #sql: SqlStorage;

  constructor(storage: DurableObjectStorage) {
    this.#storage = storage;
    this.#sql = storage.sql;
    if (this.#hasTables()) migrate(storage, SCHEMA);
  }

  /** Returns how many events were new. */
  append(batch: ColumnBatch): number {
    if (!this.#hasTables()) migrate(this.#storage, SCHEMA);
    return this.#storage.transactionSync(() => {
      const taken = this.#sql.exec(
        "INSERT OR IGNORE INTO batches VALUES (?) RETURNING 1",
        batch.id,
      );
      if (taken.toArray().length === 0) return 0;
      for (const { events, body } of encodeInParts(batch, HALF_ROW_BYTES, stage)) {
        if (!this.#hasRoom(batch.dataset, events, body.length)) this.#fold(batch.dataset);
        this.#sql.exec("INSERT INTO staged VALUES (?, ?, ?)", batch.dataset, events, body);
      }
      return batch.columns.time.length;
    });
  }

  /** Folds whatever is staged. Answers are the same before and after. */
  compact(): void {
    if (!this.#hasTables()) return;
    for (const dataset of DATASET_NAMES) this.#storage.transactionSync(() => this.#fold(dataset));
  }

  /** The time of the newest event that has been compacted, or 0. */
  latestTime(): number {
    if (!this.#hasTables()) return 0;
    return Number(this.#sql.exec("SELECT max(maxTime) AS time FROM segments").one().time);
  }

  /** This shard's share of the groups in `slice`, or `null` if they take more than `maxBytes`. */
  groups(query: GroupQuery, slice: Slice, maxBytes: number): PartialGroups | null {
    const table = new GroupTable(query, slice);
    for (const segment of this.#segmentsIn(query)) {
      table.addSegment(segment);
      if (table.bytes > maxBytes) return null;
    }
    return table.toPartial();
  }

  /** Which of the query's keys occur here, and which more than once. `null` if none can. */
  census(query: GroupQuery): Census | null {
    const segments = this.#segmentsIn(query);
    if (segments.length === 0) return null;
    const [census, select] = [emptyCensus(), compileSelection(query)];
    for (const stored of segments) {
      const segment = cached(stored);
      withScratch(() => addToCensus(census, keysIn(segment, query), select(segment)));
    }
    return census;
  }

  /** The best of the groups that are not `repeated`. Each is one event, so one segment has all of it. */
  singles(query: GroupQuery, repeated: Int32Array): Row[] {
    let rows: Row[] = [];
    for (const segment of this.#segmentsIn(query)) {
      const table = new GroupTable(query, { ...WHOLE, among: { repeated, wanted: false } });
      table.addSegment(segment);
      rows = mergeRows(query, rows, table.toRows());
    }
    return rows;
  }

  events(query: EventQuery): Row[] {
    let rows: Row[] = [];
    for (const segment of bestFirst(query, this.#segmentsIn(query))) {
      if (canImprove(query, rows, segment))
        rows = mergeRows(query, rows, listEvents(query, cached(segment)));
    }
    return rows;
  }

  /** The ID and size of each segment that has not been moved to another store. */
  unmoved(): { id: string; size: number }[] {
    this.compact();
    if (!this.#hasTables()) return [];
    return this.#sql
      .exec<{ id: string; size: number }>("SELECT id, size FROM segments WHERE state != 'moved'")
      .toArray();
  }

  /** A segment's events from index `start` up to `end`, as a batch whose ID is always the same. */
  export(id: string, start: number, end: number): ColumnBatch {
    const info = this.#sql.exec<SegmentInfo>("SELECT * FROM segments WHERE id = ?", id).one();
    const dataset = datasets[info.dataset];
    const segment = readSegment(this.#sql, info);
    const length = Math.min(end, info.size) - start;
    const columns = ["time", ...Object.keys(dataset.fields)].map((name) => {
      const read = readerOf(dataset, segment, name);
      return [name, Array.from({ length }, (_, index) => read(start + index))];
    });
    return { id: `${id}:${start}`, dataset: info.dataset, columns: Object.fromEntries(columns) };
  }

  /** The segment stays readable here, but is not offered for moving again and takes no more events. */
  markMoved(id: string): void {
    this.#sql.exec("UPDATE segments SET state = 'moved' WHERE id = ?", id);
  }

  // A day with no traffic gets no tables: asking about it must not create anything to expire.
  #hasTables(): boolean {
    return (
      this.#sql.exec("SELECT 1 FROM sqlite_master WHERE name = 'segments'").toArray().length > 0
    );
  }

  #hasRoom(dataset: DatasetName, events: number, bytes: number): boolean {
    const { fits } = this.#sql
      .exec(
        `SELECT count(*) < ? AND total(size) <= ? AND total(length(body)) <= ? AS fits
         FROM staged WHERE dataset = ?`,
        MAX_STAGED_BATCHES,
        MAX_STAGED_EVENTS - events,
        HALF_ROW_BYTES - bytes,
        dataset,
      )
      .one();
    return fits === 1;
  }

  #staged(dataset: DatasetName): Segment[] {
    return this.#sql
      .exec<{ body: ArrayBuffer }>("SELECT body FROM staged WHERE dataset = ?", dataset)
      .toArray()
      .map(({ body }) =>
        stagedSegment(datasets[dataset], JSON.parse(new TextDecoder().decode(body))),
      );
  }

  #fold(dataset: DatasetName): void {
    const staged = this.#staged(dataset);
    if (staged.length === 0) return;
    const [open] = this.#sql
      .exec<SegmentInfo>("SELECT * FROM segments WHERE dataset = ? AND state = 'open'", dataset)
      .toArray();
    const merged = concat(open ? [readSegment(this.#sql, open), ...staged] : staged);
    writeSegment(this.#sql, open?.id ?? crypto.randomUUID(), dataset, merged);
    this.#sql.exec("DELETE FROM staged WHERE dataset = ?", dataset);
  }

  #segmentsIn({ dataset, since, until }: Selection): Segment[] {
    if (!this.#hasTables()) return [];
    const stored = this.#sql
      .exec<SegmentInfo>(
        "SELECT * FROM segments WHERE dataset = ? AND maxTime >= ? AND minTime < ?",
        dataset,
        since,
        until,
      )
      .toArray()
      .map((info) => readSegment(this.#sql, info));
    const staged = this.#staged(dataset);
    return staged.length === 0 ? stored : [...stored, concat(staged)];
  }
}
