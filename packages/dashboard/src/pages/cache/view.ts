import type { CacheStatus } from "@selvedge/http-cache";
import { COLORS, formatBytes, formatCount, type Scope } from "../../kit/index.ts";

export const DIMENSIONS = [
  "cacheStatus",
  "cacheReason",
  "path",
  "contentType",
  "status",
  "host",
  "method",
  "country",
  "colo",
  "device",
] as const;

export type Dimension = (typeof DIMENSIONS)[number];

/** The two sides of the requests/bytes switch, each with its metrics. */
export const UNITS = {
  requests: {
    label: "Requests",
    all: "requests",
    edge: "edgeRequests",
    origin: "originRequests",
    format: formatCount,
    describe: (count: number) => `${formatCount(count)} ${count === 1 ? "request" : "requests"}`,
  },
  bytes: {
    label: "Bytes",
    all: "bytes",
    edge: "edgeBytes",
    origin: "originBytes",
    format: formatBytes,
    describe: (bytes: number) => `${formatBytes(bytes)} sent`,
  },
} as const;

/** What every panel of the cache page is given. */
export interface View {
  scope: Scope<Dimension>;
  unit: (typeof UNITS)[keyof typeof UNITS];
}

export const otherUnit = (unit: View["unit"]) =>
  unit === UNITS.requests ? UNITS.bytes : UNITS.requests;

/** In stacking order: cool colours came from the cache, warm ones from the origin. */
export const STATUS_COLORS: Record<CacheStatus | "none", string> = {
  hit: COLORS.indigo,
  updating: COLORS.sky,
  stale: COLORS.violet,
  revalidated: COLORS.teal,
  expired: COLORS.orange,
  miss: COLORS.amber,
  bypass: COLORS.red,
  dynamic: COLORS.grey,
  none: "#5d6680",
};

/** Cloudflare's statuses, for someone who has not met them. */
export const STATUS_MEANINGS: ReadonlyMap<string, string> = new Map(
  Object.entries({
    hit: "from the cache",
    updating: "old, being renewed",
    stale: "old, but served",
    revalidated: "unchanged",
    expired: "fetched again",
    miss: "not yet cached",
    bypass: "may not be cached",
    dynamic: "not meant for caching",
    none: "before the cache",
  } satisfies Record<keyof typeof STATUS_COLORS, string>),
);
