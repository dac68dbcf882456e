import type { DatasetName } from "./datasets/index.ts";

export type Value = string | number | null;

/** A test of one field, or of `time` in Unix milliseconds. An absent measure passes none. */
export type Condition =
  | { field: string; op: "in"; values: readonly (string | number)[] }
  | { field: string; op: "lt" | "lte" | "gt" | "gte"; value: string | number }
  /** SQL's pattern, case-sensitive: `%` is any run, `_` any character, and `\` escapes. */
  | { field: string; op: "like"; value: string };

export type Filter =
  Condition | { op: "and" | "or"; filters: readonly Filter[] } | { op: "not"; filter: Filter };

/** `where` narrows the events that this one metric sees. */
export type Metric =
  | { fn: "count"; where?: Filter }
  | { fn: "sum" | "avg"; field: string; where?: Filter }
  /** Nearest rank, rounded to three significant digits so that shards can be merged. */
  | { fn: "quantile"; field: string; level: number; where?: Filter }
  /** An estimate of the distinct visitors, from a field of marks. */
  | { fn: "uniques"; field: string; where?: Filter }
  /** The fraction of the events with a value in `field` that pass `where`. */
  | { fn: "share"; field: string; where: Filter };

/** The events from `since` up to but excluding `until`, in Unix milliseconds. */
export interface Selection {
  dataset: DatasetName;
  since: number;
  until: number;
  filter?: Filter | undefined;
}

export interface Ordering {
  /** A metric, a dimension or `time`. */
  key: string;
  descending: boolean;
  /** With `time`: times within one step of this many milliseconds are ties. */
  step?: number | undefined;
}

/** Groups events. With neither `by` nor `interval` there is one row, unless nothing matches. */
export interface GroupQuery extends Selection {
  by: readonly string[];
  /** Also groups by `time`, rounded down to a multiple of this many milliseconds. */
  interval?: number | undefined;
  metrics: Readonly<Record<string, Metric>>;
  /** Ties, and everything if this is empty, go by `time` and then each dimension, ascending. */
  orderBy: readonly Ordering[];
  limit: number;
}

/** Lists single events. */
export interface EventQuery extends Selection {
  /** Ties go by `time`, newest first, and then by each dimension. */
  orderBy: readonly Ordering[];
  limit: number;
}

/** A group's dimensions and metrics, or an event's fields, by name. */
export type Row = Record<string, Value>;

export interface AnalyticsReader {
  groups(query: GroupQuery): Promise<Row[]>;
  events(query: EventQuery): Promise<Row[]>;
}

/** A question that is malformed or too large. The message is for the person who asked. */
export class QueryError extends Error {
  override readonly name = "QueryError";
}

export function oneOf(field: string, values: readonly (string | number)[]): Filter {
  return { field, op: "in", values };
}

export function not(filter: Filter): Filter {
  return { op: "not", filter };
}

export function allOf(...filters: (Filter | undefined)[]): Filter {
  return { op: "and", filters: filters.filter((filter) => filter !== undefined) };
}

export function anyOf(...filters: Filter[]): Filter {
  return { op: "or", filters };
}
