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
  method: "POST" | "DELETE";
  /** Below `/client/v4`. */
  path: string;
  body?: unknown;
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
  /** The calls that apply the fix, in order. None where only the origin can. */
  actions: AdviceAction[];
  /** What `actions` do, in a few sentences; empty if there are none. */
  preview: string;
  /** The part of `saves` that `actions` achieve. */
  actions_save: { requests: number; bytes: number };
  /** The calls that take `actions` back, in order. */
  undo: AdviceAction[];
}

/** Requests, and how many of them did not wait for the origin. */
export interface Served {
  requests: number;
  edge_requests: number;
}

/** One entry in the `result` of `GET Z/analytics/advice/applied`. */
export interface AppliedAdvice {
  kind: string;
  title: string;
  paths: string[];
  /** When its rule last changed. */
  applied_at: string;
  /** The requests that it concerns, in the day before it was applied and in the day after. */
  before: Served;
  after: Served;
  undo: AdviceAction[];
}
