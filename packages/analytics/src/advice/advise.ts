import { MAX_ROWS } from "../check-query.ts";
import { datasets } from "../datasets/index.ts";
import { parseFilters } from "../filter-text.ts";
import {
  type AnalyticsReader,
  allOf,
  type GroupQuery,
  type Row,
  type Selection,
} from "../query.ts";
import type { Advice } from "../rest.ts";
import { FINDINGS, type Finding } from "./findings.ts";

const PATHS_SHOWN = 5;

const urlOf = (row: Row) => `${row.host} ${row.path}`;
const total = <T>(items: T[], amount: (item: T) => unknown) =>
  items.reduce((sum, item) => sum + Number(amount(item)), 0);
const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function busiestPaths(selection: Selection, terms: string[]): GroupQuery {
  return {
    ...selection,
    filter: allOf(parseFilters(datasets.http, terms), selection.filter),
    by: ["host", "path"],
    metrics: { requests: { fn: "count" } },
    orderBy: [{ key: "requests", descending: true }],
    limit: MAX_ROWS,
  };
}

/** The requests concerned, grouped so that one cached copy could have served each group. */
async function groupsFor(
  reader: AnalyticsReader,
  selection: Selection,
  finding: Finding,
): Promise<Row[]> {
  const query = busiestPaths(selection, finding.filters);
  const rows = await reader.groups({
    ...query,
    by: ["cacheReason", "colo", "queryNames", ...query.by],
    interval: finding.ttl,
    metrics: {
      ...query.metrics,
      bytes: { fn: "sum", field: "bytes" },
      ttl: { fn: "avg", field: "ttl" },
    },
  });
  // The reader's own filter could hide a change, so it does not apply here.
  const excluded =
    finding.unless && rows.length > 0
      ? await reader.groups(busiestPaths({ ...selection, filter: undefined }, finding.unless))
      : [];
  const excludedUrls = new Set(excluded.map(urlOf));
  return rows.filter((row) => !excludedUrls.has(urlOf(row)) && (finding.appliesTo?.(row) ?? true));
}

function savingOf(finding: Finding, row: Row): Advice["saves"] {
  const avoided = Math.max(0, Number(row.requests) - finding.remaining);
  return {
    requests: finding.saves.includes("requests") ? avoided : 0,
    bytes: finding.saves.includes("bytes")
      ? Math.round((Number(row.bytes) * avoided) / Number(row.requests))
      : 0,
  };
}

function sumOf(savings: Advice["saves"][]): Advice["saves"] {
  return {
    requests: total(savings, (saving) => saving.requests),
    bytes: total(savings, (saving) => saving.bytes),
  };
}

/** Sorts by share of all the requests saved plus share of all the bytes, so that neither rules. */
function ranked<T>(items: T[], savingOf: (item: T) => Advice["saves"]): T[] {
  const all = sumOf(items.map(savingOf));
  const weight = (item: T) =>
    savingOf(item).requests / (all.requests || 1) + savingOf(item).bytes / (all.bytes || 1);
  return items.filter((item) => weight(item) > 0).sort((a, b) => weight(b) - weight(a));
}

function adviceFrom(finding: Finding, rows: Row[]): Advice {
  const paths = [...Map.groupBy(rows, urlOf).values()].map((group) => ({
    host: String(group[0]?.host),
    path: String(group[0]?.path),
    ...sumOf(group.map((row) => savingOf(finding, row))),
  }));
  const scale = `${counted(
    total(rows, (row) => row.requests),
    "request",
  )} for ${counted(paths.length, "path")}`;
  return {
    kind: finding.kind,
    title: finding.title,
    fix: finding.fix({ scale, rows }),
    evidence: finding.evidence({ scale, rows }),
    saves: sumOf(paths),
    paths: ranked(paths, (path) => path).slice(0, PATHS_SHOWN),
    filters: finding.filters,
  };
}

/**
 * Fixes for the selected requests, most valuable first. A saving replays the period: the requests
 * for one path, in one data centre and one TTL, would have shared a single trip to the origin.
 */
export async function advise(reader: AnalyticsReader, selection: Selection): Promise<Advice[]> {
  const advice = [];
  for (const finding of FINDINGS)
    advice.push(adviceFrom(finding, await groupsFor(reader, selection, finding)));
  return ranked(advice, ({ saves }) => saves);
}
