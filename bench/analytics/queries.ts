import type { GroupParams } from "@selvedge/analytics";

/** One question, as the dashboard asks it and as SQL over one row for each event. */
export interface Question {
  name: string;
  params: GroupParams;
  sql: string;
}

const BODY_FROM_ORIGIN = "cacheStatus IN ('miss', 'expired', 'bypass', 'dynamic')";
const ASKED_ORIGIN = `(${BODY_FROM_ORIGIN} OR cacheStatus = 'revalidated')`;
const RANKED =
  "cacheStatus cacheReason host path contentType method status country colo device".split(" ");

function top(by: string[], limit: number, where = "1"): Omit<Question, "name"> {
  return {
    params: { by, limit },
    sql: `SELECT ${by}, count(*) AS requests FROM events WHERE ${where} GROUP BY ${by} ORDER BY requests DESC, ${by} LIMIT ${limit}`,
  };
}

export const UNFILTERED: Question[] = [
  {
    name: "totals",
    params: { metrics: ["requests", "bytes", "originRequests", "originBytes"] },
    sql: `SELECT count(*) AS requests, sum(bytes) AS bytes, sum(${ASKED_ORIGIN}) AS originRequests,
      sum(bytes) FILTER (WHERE ${BODY_FROM_ORIGIN}) AS originBytes FROM events`,
  },
  {
    name: "time series, edge and origin",
    params: { interval: "3h", metrics: ["edgeRequests", "originRequests"] },
    sql: `SELECT strftime('%FT%TZ', CAST(time AS INTEGER) / 10800000 * 10800, 'unixepoch') AS time, edgeRequests, originRequests
      FROM (SELECT min(time) AS time, sum(NOT ${ASKED_ORIGIN}) AS edgeRequests, sum(${ASKED_ORIGIN}) AS originRequests
        FROM events GROUP BY CAST(events.time AS INTEGER) / 10800000)`,
  },
  {
    name: "origin latency quantiles",
    params: { metrics: ["originMsP50", "originMsP95"] },
    sql: `WITH ranked AS (
        SELECT originMs AS ms, sum(count(*)) OVER (ORDER BY originMs) AS rank, sum(count(*)) OVER () AS total
        FROM events WHERE originMs IS NOT NULL GROUP BY originMs),
      rounded AS (SELECT iif(ms < 1000, ms, round(ms / 10.0) * 10) AS ms, rank, total FROM ranked)
      SELECT min(ms) FILTER (WHERE rank >= total * 0.5) AS originMsP50,
        min(ms) FILTER (WHERE rank >= total * 0.95) AS originMsP95 FROM rounded`,
  },
  { name: "status by content type", ...top(["contentType", "cacheStatus"], 1000) },
  ...RANKED.map((name) => ({ name: `top ${name}`, ...top([name], 10) })),
];

const missedPaths = top(["path"], 10, "cacheStatus = 'miss' AND country = 'C0'");

export const FILTERED: Question = {
  name: "top paths that missed in one country",
  params: { ...missedPaths.params, filter: ["cacheStatus=miss", "country=C0"] },
  sql: missedPaths.sql,
};
