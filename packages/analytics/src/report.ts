import { MAX_ROWS } from "./check-query.ts";
import { type DatasetName, datasets } from "./datasets/index.ts";
import { parseFilters } from "./filter-text.ts";
import {
  type AnalyticsReader,
  type GroupQuery,
  type Metric,
  type Ordering,
  QueryError,
  type Row,
  type Selection,
} from "./query.ts";
import type { Report } from "./rest.ts";
import { groupKeysOf } from "./store.ts";
import { DAY, floorTo, formatTime, HOUR, MINUTE, parseTime, SECOND } from "./time.ts";

export interface SelectionParams {
  since?: string | undefined;
  until?: string | undefined;
  filter?: string[] | undefined;
}

export interface EventParams extends SelectionParams {
  sort?: string[] | undefined;
  limit?: number | undefined;
}

export interface GroupParams extends EventParams {
  metrics?: string[] | undefined;
  by?: string[] | undefined;
  interval?: string | undefined;
}

/** A report, with the order of its columns. */
export interface Table extends Report {
  columns: string[];
}

const DEFAULT_LIMIT = 100;
const UNITS: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY };
const AUTO_INTERVALS = [10 * SECOND, MINUTE, 5 * MINUTE, 15 * MINUTE, HOUR, 3 * HOUR, 6 * HOUR];
const MAX_AUTO_STEPS = 200;

function parseDuration(text: string): number | undefined {
  const [, count, unit = ""] = /^(\d{1,5})([smhd])$/.exec(text) ?? [];
  return Number(count) * (UNITS[unit] ?? 0) || undefined;
}

function readTime(name: string, text: string, now: number): number {
  if (text === "now") return now;
  const ago = parseDuration(text.replace(/^-/, ""));
  // An unescaped + in a query string arrives as a space.
  const time = ago ? now - ago : parseTime(text.replace(/(T[\d:.]+) /, "$1+"));
  if (time !== undefined) return time;
  throw new QueryError(
    `Cannot read ${name}="${text}". Write a time ago, as in -24h, or one with its zone, as in 2026-01-31T09:00:00Z`,
  );
}

export function readSelection(
  dataset: DatasetName,
  params: SelectionParams,
  now: number,
): Selection {
  // The end is excluded, and an event of this very millisecond belongs to "now".
  const until = readTime("until", params.until ?? "now", now + 1);
  const since = params.since ? readTime("since", params.since, now + 1) : until - DAY;
  if (since >= until) throw new QueryError("since must be earlier than until");
  return { dataset, since, until, filter: parseFilters(datasets[dataset], params.filter ?? []) };
}

function readInterval(text: string, { since, until }: Selection): number {
  const auto = AUTO_INTERVALS.find((step) => (until - since) / step <= MAX_AUTO_STEPS) ?? DAY;
  const interval = text === "auto" ? auto : parseDuration(text);
  if (!interval)
    throw new QueryError(
      `Cannot read interval="${text}". Write auto, or a length such as 5m, 1h or 1d`,
    );
  const steps = Math.ceil((until - floorTo(since, interval)) / interval);
  if (steps > MAX_ROWS) {
    throw new QueryError(
      `That interval makes ${steps} steps; the limit is ${MAX_ROWS}. Lengthen it or shorten the period`,
    );
  }
  return interval;
}

function readMetrics(dataset: DatasetName, names: string[] | undefined): Record<string, Metric> {
  const { metrics } = datasets[dataset];
  const known = Object.keys(metrics);
  return Object.fromEntries(
    (names?.length ? names : known.slice(0, 1)).map((name) => {
      const metric = known.includes(name) && metrics[name];
      if (metric) return [name, metric];
      throw new QueryError(
        `The ${dataset} dataset has no metric "${name}". It has: ${known.join(", ")}`,
      );
    }),
  );
}

function readOrder(sort: string[]): Ordering[] {
  return sort.map((key) => ({ key: key.replace(/^-/, ""), descending: key.startsWith("-") }));
}

/** Without dimensions, a period or step with no events still has its row. */
function fillGaps(query: GroupQuery, rows: Row[]): Row[] {
  const empty = Object.fromEntries(
    Object.entries(query.metrics).map(([name, { fn }]) => [
      name,
      ["count", "sum", "uniques"].includes(fn) ? 0 : null,
    ]),
  );
  if (!query.interval) return [rows[0] ?? empty];
  const byTime = new Map(rows.map((row) => [row.time, row]));
  const filled = [];
  for (
    let time = floorTo(query.since, query.interval);
    time < query.until;
    time += query.interval
  ) {
    filled.push(byTime.get(time) ?? { time, ...empty });
  }
  return filled.slice(0, query.limit);
}

function toTable({ since, until }: Selection, columns: string[], rows: Row[]): Table {
  return {
    since: formatTime(since),
    until: formatTime(until),
    columns,
    rows: rows.map((row) => ("time" in row ? { ...row, time: formatTime(Number(row.time)) } : row)),
  };
}

/** Answers the parameters of `GET Z/analytics/{dataset}`. */
export async function reportGroups(
  reader: AnalyticsReader,
  selection: Selection,
  params: GroupParams,
): Promise<Table> {
  const metrics = readMetrics(selection.dataset, params.metrics);
  const interval = params.interval ? readInterval(params.interval, selection) : undefined;
  const sort = params.sort ?? (interval ? [] : [`-${Object.keys(metrics)[0]}`]);
  const query: GroupQuery = {
    ...selection,
    by: params.by ?? [],
    interval,
    metrics,
    orderBy: readOrder(sort),
    limit: params.limit ?? (interval ? MAX_ROWS : DEFAULT_LIMIT),
  };
  const rows = await reader.groups(query);
  const isDense = query.by.length === 0 && (!interval || sort.every((key) => key === "time"));
  const columns = [...groupKeysOf(query), ...Object.keys(metrics)];
  return {
    ...toTable(selection, columns, isDense ? fillGaps(query, rows) : rows),
    ...(interval && { interval: interval / SECOND }),
    truncated: !isDense && rows.length === query.limit,
  };
}

/** Answers the parameters of `GET Z/analytics/{dataset}/events`. */
export async function reportEvents(
  reader: AnalyticsReader,
  selection: Selection,
  params: EventParams,
): Promise<Table> {
  const limit = params.limit ?? DEFAULT_LIMIT;
  const rows = await reader.events({ ...selection, orderBy: readOrder(params.sort ?? []), limit });
  const columns = ["time", ...Object.keys(datasets[selection.dataset].fields)];
  return { ...toTable(selection, columns, rows), truncated: rows.length === limit };
}
