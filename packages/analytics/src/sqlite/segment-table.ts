import { type DatasetName, datasets } from "../index.ts";
import {
  decodeDimension,
  decodeNumbers,
  encodeDimension,
  encodeNumbers,
  type StoredColumn,
} from "./column-codec.ts";
import { scratch, withScratch } from "./scratch.ts";
import { absentDimension, isDimension, type Segment } from "./segment.ts";

/** A segment stops taking events at this many, which bounds the cost of rewriting it. */
const FULL_SEGMENT_EVENTS = 60_000;

/**
 * A SQLite row holds 2 MB. A segment with a dictionary this large takes no more, and no more than
 * this is staged at once, so the two together always fit.
 */
export const HALF_ROW_BYTES = 800_000;

export type SegmentInfo = {
  id: string;
  dataset: DatasetName;
  size: number;
  minTime: number;
  maxTime: number;
  state: "open" | "full" | "moved";
};

export function readSegment(sql: SqlStorage, info: SegmentInfo): Segment {
  const { id, size, minTime, maxTime } = info;
  const load = (field: string) =>
    sql
      .exec<StoredColumn>(
        "SELECT header, dictionary, data FROM columns WHERE segment = ? AND field = ?",
        id,
        field,
      )
      .toArray()[0];
  return {
    size,
    minTime,
    maxTime,
    dimension(name) {
      const stored = load(name);
      return stored
        ? decodeDimension(stored, size)
        : absentDimension(datasets[info.dataset], name, size);
    },
    numbers(name) {
      const stored = load(name);
      return stored ? decodeNumbers(stored, size) : scratch(Float64Array, size).fill(Number.NaN);
    },
  };
}

/** Writes a segment, in place of any that has the same ID. */
export function writeSegment(
  sql: SqlStorage,
  id: string,
  name: DatasetName,
  segment: Segment,
): void {
  const dataset = datasets[name];
  let full = segment.size >= FULL_SEGMENT_EVENTS;
  for (const field of ["time", ...Object.keys(dataset.fields)]) {
    const { header, dictionary, data } = withScratch(() =>
      isDimension(dataset, field)
        ? encodeDimension(segment.dimension(field))
        : encodeNumbers(segment.numbers(field)),
    );
    full ||= dictionary.byteLength >= HALF_ROW_BYTES;
    sql.exec(
      `INSERT INTO columns VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
       SET header = excluded.header, dictionary = excluded.dictionary, data = excluded.data`,
      id,
      field,
      header,
      dictionary,
      data,
    );
  }
  sql.exec(
    "REPLACE INTO segments VALUES (?, ?, ?, ?, ?, ?)",
    id,
    name,
    segment.size,
    segment.minTime,
    segment.maxTime,
    full ? "full" : "open",
  );
}
