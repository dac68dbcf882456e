import { MAX_ROWS } from "../check-query.ts";
import { http } from "../datasets/http.ts";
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
import { type Latest, latestOf } from "./latest.ts";

const PATHS_SHOWN = 5;
/** Requests replayed for each kind of advice. It bounds the groups, which cost more than the scan. */
const MAX_REPLAYED = 50_000;

type Amount = Advice["saves"];
type Calls = Pick<Advice, "actions" | "undo">;

/** What the zone can do about one kind of advice. A row is a group of the requests concerned. */
export interface Remedy {
  /** Whether the zone has the fix for these requests already. */
  isApplied(row: Row): boolean;
  callsFor(rows: Row[]): Promise<Calls | undefined>;
}

const urlOf = (row: Row) => `${row.host} ${row.path}`;
const total = <T>(items: T[], amount: (item: T) => unknown) =>
  items.reduce((sum, item) => sum + Number(amount(item)), 0);
const counted = (count: number, noun: string) =>
  `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

function busiestPaths(selection: Selection): GroupQuery {
  return {
    ...selection,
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
  const query = busiestPaths(selection);
  const rows = await reader.groups({
    ...query,
    by: ["cacheReason", "colo", "queryNames", "contentType", ...query.by],
    interval: finding.ttl,
    metrics: {
      ...query.metrics,
      bytes: { fn: "sum", field: "bytes" },
      ttl: { fn: "avg", field: "ttl" },
    },
  });
  // The reader's own filter could hide a change, so it does not apply here.
  const excluded = finding.unless
    ? await reader.groups({ ...query, filter: parseFilters(http, finding.unless) })
    : [];
  const excludedUrls = new Set(excluded.map(urlOf));
  return rows.filter((row) => !excludedUrls.has(urlOf(row)) && (finding.appliesTo?.(row) ?? true));
}

function savingOf(finding: Finding, row: Row): Amount {
  const avoided = Math.max(0, Number(row.requests) - finding.remaining);
  return {
    requests: finding.saves.includes("requests") ? avoided : 0,
    bytes: finding.saves.includes("bytes")
      ? Math.round((Number(row.bytes) * avoided) / Number(row.requests))
      : 0,
  };
}

function sumOf(savings: Amount[]): Amount {
  return {
    requests: total(savings, (saving) => saving.requests),
    bytes: total(savings, (saving) => saving.bytes),
  };
}

/** Sorts by share of all requests plus share of all bytes, so that neither rules. */
function ranked<T>(items: T[], all: Amount, savingOf: (item: T) => Amount): T[] {
  const weight = (item: T) =>
    savingOf(item).requests / (all.requests || 1) + savingOf(item).bytes / (all.bytes || 1);
  return items.filter((item) => weight(item) > 0).sort((a, b) => weight(b) - weight(a));
}

async function trafficIn(reader: AnalyticsReader, selection: Selection): Promise<Amount> {
  const { requests, bytes } = http.metrics;
  const [row] = await reader.groups({
    ...selection,
    by: [],
    metrics: { requests, bytes },
    orderBy: [],
    limit: 1,
  });
  return { requests: Number(row?.requests ?? 0), bytes: Number(row?.bytes ?? 0) };
}

function adviceFrom(finding: Finding, rows: Row[], { events, outOf }: Latest, all: Amount) {
  const paths = [...Map.groupBy(rows, urlOf).values()].map((group) => {
    const { requests, bytes } = sumOf(group.map((row) => savingOf(finding, row)));
    return {
      host: String(group[0]?.host),
      path: String(group[0]?.path),
      requests: Math.round((requests * outOf) / events),
      bytes: Math.round((bytes * outOf) / events),
    };
  });
  const requests = total(rows, (row) => row.requests);
  const scale = `${counted(requests, "request")} for ${counted(paths.length, "path")}`;
  const scaling =
    events < outOf
      ? ` That is from the latest ${events.toLocaleString("en")} of ${counted(outOf, "such request")}; the saving is scaled to all.`
      : "";
  return {
    kind: finding.kind,
    title: finding.title,
    fix: finding.fix,
    evidence: finding.evidence({ scale, rows }) + scaling,
    saves: sumOf(paths),
    paths: ranked(paths, all, (path) => path).slice(0, PATHS_SHOWN),
    filters: finding.filters,
  };
}

interface Options {
  /** By kind of advice. */
  remedies?: Record<string, Remedy>;
  maxReplayed?: number;
}

/**
 * Fixes for the selected requests, most valuable first. A saving replays the period: the requests
 * for one path, in one data centre and one TTL, would have shared a single trip to the origin.
 */
export async function advise(
  reader: AnalyticsReader,
  selection: Selection,
  { remedies = {}, maxReplayed = MAX_REPLAYED }: Options = {},
): Promise<Advice[]> {
  const all = await trafficIn(reader, selection);
  const advice: Advice[] = [];
  for (const finding of FINDINGS) {
    const filter = allOf(parseFilters(http, finding.filters), selection.filter);
    const latest = await latestOf(reader, { ...selection, filter }, maxReplayed);
    if (latest.events === 0) continue;
    const remedy = remedies[finding.kind];
    const groups = await groupsFor(reader, latest.selection, finding);
    const rows = groups.filter((row) => !remedy?.isApplied(row));
    const calls = (await remedy?.callsFor(rows)) ?? { actions: [], undo: [] };
    advice.push({ ...adviceFrom(finding, rows, latest, all), ...calls });
  }
  return ranked(advice, all, ({ saves }) => saves);
}
