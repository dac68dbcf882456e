import {
  type AnalyticsStore,
  type ColumnBatch,
  DAY,
  type EventQuery,
  floorTo,
  type GroupQuery,
  pickEvents,
  QueryError,
  type Row,
} from "../index.ts";
import { GroupTable } from "./group-table.ts";
import { bestFirst, canImprove, mergeRows } from "./list-events.ts";
import type { Shard } from "./shard.ts";
import { emptyCensus, mergeCensus, type Slice, WHOLE } from "./slices.ts";

/** A shard as its Durable Object offers it. */
export type RemoteShard = {
  [M in
    | "append"
    | "groups"
    | "census"
    | "singles"
    | "events"
    | "unmoved"
    | "export"
    | "markMoved"]: (...args: Parameters<Shard[M]>) => Promise<ReturnType<Shard[M]>>;
};

/** Finds the shard for the UTC day that starts at `day`. */
export type ShardLocator = (day: number) => RemoteShard;

/** Memory for one table of groups. An isolate has 128 MB, and holds several shards' at once. */
export const MAX_TABLE_BYTES = 12_000_000;
const SHARDS_AT_ONCE = 6;

/** Repeated keys that do not fit are gathered again in this many slices, and so on. */
const SLICE_COUNTS = [1, 4, 16, 64];

export function daysOf({ since, until }: { since: number; until: number }): number[] {
  const first = floorTo(since, DAY);
  return Array.from(
    { length: Math.ceil((until - first) / DAY) },
    (_, index) => first + index * DAY,
  );
}

/** The store over one shard a day. Every answer is exact, in bounded memory. */
export class ShardedStore implements AnalyticsStore {
  readonly #shardFor: ShardLocator;
  readonly #maxTableBytes: number;

  constructor(shardFor: ShardLocator, maxTableBytes = MAX_TABLE_BYTES) {
    this.#shardFor = shardFor;
    this.#maxTableBytes = maxTableBytes;
  }

  async append(batch: ColumnBatch): Promise<number> {
    const days = batch.columns.time.map((time) => floorTo(time, DAY));
    const distinct = new Set(days);
    let stored = 0;
    for (const day of distinct) {
      const part =
        distinct.size === 1
          ? batch
          : pickEvents(batch, (column) => column.filter((_, i) => days[i] === day));
      stored += await this.#shardFor(day).append(part);
    }
    return stored;
  }

  async groups(query: GroupQuery): Promise<Row[]> {
    const table = await this.#gather(query, WHOLE);
    if (table) return table.toRows();
    // Every slice reads all the events again. Days that share no group can go one by one instead.
    if (query.interval && DAY % query.interval === 0 && daysOf(query).length > 1)
      return this.#groupsByDay(query);

    const census = emptyCensus();
    for (const day of daysOf(query)) {
      const part = await this.#shardFor(day).census(query);
      if (part) mergeCensus(census, part);
    }
    for (const count of SLICE_COUNTS) {
      let rows = await this.#repeatedInSlices(query, census.repeated, count);
      if (!rows) continue;
      for (const day of daysOf(query))
        rows = mergeRows(query, rows, await this.#shardFor(day).singles(query, census.repeated));
      return rows;
    }
    throw new QueryError(
      "The query makes too many groups. Shorten the period, add a filter or group by less",
    );
  }

  async events(query: EventQuery): Promise<Row[]> {
    const spans = daysOf(query).map((day) => ({ minTime: day, maxTime: day + DAY - 1 }));
    let rows: Row[] = [];
    for (const span of bestFirst(query, spans)) {
      if (!canImprove(query, rows, span)) break;
      rows = mergeRows(query, rows, await this.#shardFor(span.minTime).events(query));
    }
    return rows;
  }

  async #groupsByDay(query: GroupQuery): Promise<Row[]> {
    let rows: Row[] = [];
    for (const day of daysOf(query)) {
      const period = { since: Math.max(query.since, day), until: Math.min(query.until, day + DAY) };
      rows = mergeRows(query, rows, await this.groups({ ...query, ...period }));
    }
    return rows;
  }

  // A group lies wholly in one slice, so the best of each slice's best are the best of all.
  async #repeatedInSlices(
    query: GroupQuery,
    repeated: Int32Array,
    count: number,
  ): Promise<Row[] | undefined> {
    let rows: Row[] = [];
    for (let index = 0; index < count; index++) {
      const table = await this.#gather(query, { index, count, among: { repeated, wanted: true } });
      if (!table) return undefined;
      rows = mergeRows(query, rows, table.toRows());
    }
    return rows;
  }

  async #gather(query: GroupQuery, slice: Slice): Promise<GroupTable | undefined> {
    const table = new GroupTable(query, slice);
    const days = daysOf(query).values();
    let fits = true;
    const drainDays = async () => {
      for (const day of days) {
        const partial = await this.#shardFor(day).groups(query, slice, this.#maxTableBytes);
        if (partial && fits) table.addPartial(partial);
        fits &&= partial !== null && table.bytes <= this.#maxTableBytes;
        if (!fits) return;
      }
    };
    await Promise.all(Array.from({ length: SHARDS_AT_ONCE }, drainDays));
    return fits ? table : undefined;
  }
}
