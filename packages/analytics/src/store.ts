import { dimensionsOf } from "./dataset.ts";
import { type DatasetName, datasets } from "./datasets/index.ts";
import type { AnalyticsReader, EventQuery, GroupQuery, Ordering, Value } from "./query.ts";

/** Checked events in stored units: an array for `time`, and one as long for each field. */
export interface ColumnBatch {
  id: string;
  dataset: DatasetName;
  columns: { time: number[] } & Record<string, Value[]>;
}

/**
 * Where events live. A store sees only checked input, with measures as whole numbers: `Analytics`
 * stands in front of it and converts.
 */
export interface AnalyticsStore extends AnalyticsReader {
  /** Durable once it resolves. Resolves to how many events were new: none for a repeated ID. */
  append(batch: ColumnBatch): Promise<number>;
}

/** The store is a server of its own, and that failed. */
export class StoreUnavailable extends Error {
  override readonly name = "StoreUnavailable";
}

/** What tells one group from another: `time` if the query has an interval, then its dimensions. */
export function groupKeysOf(query: GroupQuery): string[] {
  return query.interval ? ["time", ...query.by] : [...query.by];
}

/** The query's order with its tie-breaks spelled out, so that every store gives one answer. */
export function fullOrderOf(query: GroupQuery | EventQuery): Ordering[] {
  const ascending = (key: string) => ({ key, descending: false });
  const tieBreaks =
    "by" in query
      ? groupKeysOf(query).map(ascending)
      : [
          { key: "time", descending: true },
          ...dimensionsOf(datasets[query.dataset]).map(ascending),
        ];
  return [...query.orderBy, ...tieBreaks];
}

/** The events that `pick` takes from each column, under the same ID. */
export function pickEvents(batch: ColumnBatch, pick: <T>(column: T[]) => T[]): ColumnBatch {
  const picked = Object.entries(batch.columns).map(([name, column]) => [name, pick(column)]);
  return { ...batch, columns: Object.fromEntries(picked) };
}

export interface EncodedPart {
  events: number;
  body: Uint8Array;
}

/** Encodes a batch as JSON, halving it until each part fits `maxBytes`. */
export function encodeInParts(
  batch: ColumnBatch,
  maxBytes: number,
  toJson: (batch: ColumnBatch) => unknown,
): EncodedPart[] {
  const events = batch.columns.time.length;
  const body = new TextEncoder().encode(JSON.stringify(toJson(batch)));
  if (body.length <= maxBytes || events === 1) return [{ events, body }];
  const middle = events >> 1;
  return [
    pickEvents(batch, (column) => column.slice(0, middle)),
    pickEvents(batch, (column) => column.slice(middle)),
  ].flatMap((half) => encodeInParts(half, maxBytes, toJson));
}
