import type { Row } from "../query.ts";
import { DAY, HOUR, MINUTE } from "../time.ts";

/** What a finding's sentences can draw on. */
export interface Evidence {
  /** Such as "1,204 requests for 3 paths". */
  scale: string;
  rows: Row[];
}

/** A pattern of needless origin traffic, and how to reckon what ending it would save. */
export interface Finding {
  kind: string;
  title: string;
  /** The requests concerned, as REST filter terms. */
  filters: string[];
  /** The TTL that the saving assumes. */
  ttl: number;
  /** The fix changes no TTL, so a copy lasts at most as long as it does now. */
  keepsTtl?: boolean;
  /** The copies that the fix leaves, if it merges variants. Otherwise each variant has its own. */
  variants?: number;
  saves: readonly ("requests" | "bytes")[];
  /** Leaves out the paths that have any request passing these terms. */
  unless?: string[];
  appliesTo?(row: Row): boolean;
  evidence(evidence: Evidence): string;
  fix: string;
}

const TRACKING_PARAMETERS = (
  "utm_ gclid gbraid wbraid gad_ dclid srsltid fbclid igshid msclkid ttclid twclid yclid " +
  "li_fat_id mc_cid mc_eid mkt_tok _ga _gl _hsenc _hsmi"
).split(" ");

/** The entry of `ignored_query_parameters` that covers a tracking parameter. */
function trackingPatternOf(name: string): string | undefined {
  const known = TRACKING_PARAMETERS.find((entry) =>
    entry.endsWith("_") ? name.startsWith(entry) : name === entry,
  );
  return known?.endsWith("_") ? `${known}*` : known;
}

const namesOf = (row: Row) => String(row.queryNames).split("&");
/** The entries of `ignored_query_parameters` that cover the tracking parameters of some requests. */
export const trackersIn = (rows: Row[]) =>
  [...new Set(rows.flatMap(namesOf).flatMap((name) => trackingPatternOf(name) ?? []))].sort();

const STATIC_FILES = "css js png jpeg gif webp avif svg ico woff woff2 ttf otf wasm mp4 webm mp3"
  .split(" ")
  .map((type) => `contentType=${type}`);
const SUCCESSFUL_GETS = ["method=GET", "status=200"];
const reasons = (...names: string[]) => names.map((name) => `cacheReason=${name}`);

export const FINDINGS: readonly Finding[] = [
  {
    kind: "tracking_parameters",
    title: "Tracking parameters split the cache",
    filters: [
      ...reasons("not in cache"),
      ...TRACKING_PARAMETERS.map((name) => `queryNames~${name}`),
    ],
    ttl: HOUR,
    keepsTtl: true,
    saves: ["requests", "bytes"],
    // Beside any other parameter, whose values are not recorded, the URLs may really differ.
    appliesTo: (row) => namesOf(row).every(trackingPatternOf),
    evidence: ({ scale, rows }) =>
      `${scale} missed with nothing in the query but ${trackersIn(rows).join(", ")}.`,
    fix: "Leave these parameters out of the cache key, with a cache rule or the ignored_query_parameters setting, so that the URLs share one cached copy.",
  },
  {
    kind: "cookie_on_static_file",
    title: "Static files set a cookie",
    filters: [...reasons("Set-Cookie"), ...SUCCESSFUL_GETS, ...STATIC_FILES],
    ttl: DAY,
    saves: ["requests", "bytes"],
    evidence: ({ scale }) => `${scale} bypassed the cache because the response had Set-Cookie.`,
    fix: "Stop the origin setting cookies on these files. For those that are the same for every visitor, a cache rule that overrides the TTL drops the cookie.",
  },
  {
    kind: "uncacheable_static_file",
    title: "Static files are marked uncacheable",
    filters: [
      ...reasons("no-store", "private", "zero TTL", "Vary: *", "Cookie", "credentials"),
      ...SUCCESSFUL_GETS,
      ...STATIC_FILES,
    ],
    ttl: DAY,
    saves: ["requests", "bytes"],
    evidence: ({ scale, rows }) =>
      `${scale} bypassed the cache, for these reasons: ${[...new Set(rows.map((row) => row.cacheReason))].join(", ")}.`,
    fix: "If these files are the same for every visitor, send Cache-Control: public, max-age=86400 with them.",
  },
  {
    kind: "short_ttl",
    title: "Unchanging content keeps being revalidated",
    filters: reasons("TTL expired", "no-cache"),
    unless: reasons("changed"),
    ttl: DAY,
    saves: ["requests"],
    evidence: ({ scale, rows }) => {
      const longest = rows.reduce((most, row) => Math.max(most, Number(row.ttl)), 0);
      const hasTtl = rows.some((row) => row.ttl !== null);
      const ttl = hasTtl ? ` Their usual TTL is at most ${Math.round(longest)} s.` : "";
      return `${scale} waited for the origin to confirm a copy that never changed.${ttl}`;
    },
    fix: "Raise the TTL to a day and purge when the content changes, or add stale-while-revalidate so that no visitor waits.",
  },
  {
    kind: "no_validator",
    title: "Expired copies are downloaded again in full",
    filters: reasons("no validator"),
    ttl: DAY,
    saves: ["bytes"],
    evidence: ({ scale }) =>
      `${scale} fetched the whole body again, because it had no ETag or Last-Modified.`,
    fix: "Send an ETag or Last-Modified, so that an unchanged body costs only a 304. The saving assumes one change a day.",
  },
  {
    kind: "too_many_variants",
    title: "Vary makes too many copies",
    filters: reasons("new variant"),
    ttl: HOUR,
    variants: 3,
    saves: ["requests", "bytes"],
    evidence: ({ scale }) =>
      `${scale} missed although the URL was cached, because a header named in Vary differed.`,
    fix: "Take headers with many values, such as User-Agent and Cookie, out of Vary unless the body depends on them.",
  },
  {
    kind: "no_freshness_information",
    title: "Pages have no TTL",
    filters: [
      ...reasons("no freshness information"),
      ...SUCCESSFUL_GETS,
      "queryNames=",
      "guest!=no",
      "guest!=new",
    ],
    ttl: 5 * MINUTE,
    saves: ["requests", "bytes"],
    evidence: ({ scale }) =>
      `${scale} from guests went to the origin, which gave no Cache-Control or Expires.`,
    fix: "For those that are the same for every visitor, send Cache-Control: public, s-maxage=300, or set that TTL with a cache rule.",
  },
  // Only imported requests have the reasons below.
  {
    kind: "bypassed_static_file",
    title: "Static files bypassed Cloudflare's cache",
    filters: [...reasons("not logged"), ...SUCCESSFUL_GETS, ...STATIC_FILES],
    ttl: DAY,
    saves: ["requests", "bytes"],
    evidence: ({ scale }) => `${scale} bypassed the cache, and the imported log does not say why.`,
    fix: "Look for Set-Cookie, private or no-store in these responses. If the files are the same for every visitor, send Cache-Control: public, max-age=86400 and no cookie.",
  },
  {
    kind: "not_eligible",
    title: "Pages were not eligible for Cloudflare's cache",
    filters: [...reasons("not eligible"), ...SUCCESSFUL_GETS, "queryNames="],
    ttl: 5 * MINUTE,
    saves: ["requests", "bytes"],
    evidence: ({ scale }) => `${scale} went to the origin as dynamic content, in the imported log.`,
    fix: "For those that are the same for every visitor, send Cache-Control: public, s-maxage=300. Selvedge follows it on any path; Cloudflare also needs a cache rule.",
  },
];
