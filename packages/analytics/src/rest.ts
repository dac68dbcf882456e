import type { Row } from "./query.ts";

/**
 * The `result` of `GET Z/analytics/{dataset}` and `GET Z/analytics/{dataset}/events`.
 * Times, `time` in a row included, are ISO 8601.
 */
export interface Report {
  since: string;
  until: string;
  /** Seconds in each step of a time series. */
  interval?: number;
  rows: Row[];
  /** The limit was reached, so there may be more rows. */
  truncated?: boolean;
}

/** An API call that applies a piece of advice, or undoes it. */
export interface AdviceAction {
  /** What it does, in a sentence or two. */
  description: string;
  method: "POST" | "PATCH" | "DELETE";
  /** Below `/client/v4`. */
  path: string;
  body?: unknown;
  /** For `If-Match`. The undo of such a call takes the `ETag` of its reply. */
  if_match?: string;
}

/** One entry in the `result` of `GET Z/analytics/advice`. */
export interface Advice {
  kind: string;
  title: string;
  /** What to change, in a sentence or two. */
  fix: string;
  /** What was seen, in a sentence. */
  evidence: string;
  /** Origin requests and bytes that the fix would have saved in the period. */
  saves: { requests: number; bytes: number };
  /** The paths that gain most. */
  paths: { host: string; path: string; requests: number; bytes: number }[];
  /** `filter` parameters that select the requests concerned. */
  filters: string[];
  /** The calls that apply the fix, in order. None where it could share a personal response. */
  actions: AdviceAction[];
  /** The calls that take `actions` back, in order. */
  undo: AdviceAction[];
}
