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
import { type Amount, type Gain, gainsOf, stepOf, sumOf, total, urlOf } from "./replay.ts";

const PATHS_SHOWN = 5;
/** Requests replayed for each kind of advice. It bounds the groups, which cost more than the scan. */
const MAX_REPLAYED = 50_000;
/** What the replay, the findings and their remedies ask of a request, besides its URL. */
const TELLING_APART = "cacheReason colo contentType guest queryNames scheme status".split(" ");

/** What the zone can do about one kind of advice. */
export interface Remedy {
  /** Whether the zone has the fix for these requests already. */
  isApplied(row: Row): boolean;
  /** Whether its calls can help these requests. */
  suits(row: Row): boolean;
  /** The calls for some of these paths, which come best first. */
  callsFor(
    gains: Gain[],
  ): (Pick<Advice, "actions" | "preview" | "undo"> & { covered: Gain[] }) | undefined;
}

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

/** The requests concerned, grouped so that one cached copy could have served a group, or several. */
async function groupsFor(
  reader: AnalyticsReader,
  latest: Latest,
  finding: Finding,
): Promise<Row[]> {
  const query = busiestPaths(latest.selection);
  const rows = await reader.groups({
    ...query,
    by: [...TELLING_APART, ...(finding.variants ? [] : ["variantMark"]), ...query.by],
    interval: stepOf(finding, latest),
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

function evidenceOf(finding: Finding, rows: Row[], { events, outOf }: Latest): string {
  const requests = total(rows, (row) => row.requests);
  const paths = new Set(rows.map(urlOf)).size;
  const scale = `${counted(requests, "request")} for ${counted(paths, "path")}`;
  const scaling =
    events < outOf
      ? ` That is from the latest ${events.toLocaleString("en")} of ${counted(outOf, "such request")}; the saving is scaled to all.`
      : "";
  return finding.evidence({ scale, rows }) + scaling;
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
    const groups = await groupsFor(reader, latest, finding);
    const rows = groups.filter((row) => !remedy?.isApplied(row));
    const bestOf = (some: Row[]) => ranked(gainsOf(finding, some, latest), all, (gain) => gain);
    const gains = bestOf(rows);
    const calls = remedy?.callsFor(bestOf(rows.filter(remedy.suits)));
    advice.push({
      kind: finding.kind,
      title: finding.title,
      fix: finding.fix,
      evidence: evidenceOf(finding, rows, latest),
      saves: sumOf(gains),
      paths: gains.slice(0, PATHS_SHOWN).map(({ trips, rows, ...path }) => path),
      filters: finding.filters,
      actions: calls?.actions ?? [],
      preview: calls?.preview ?? "",
      actions_save: sumOf(calls?.covered ?? []),
      undo: calls?.undo ?? [],
    });
  }
  return ranked(advice, all, ({ saves }) => saves);
}
