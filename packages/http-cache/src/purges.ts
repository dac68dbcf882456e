import { archived, type Contents, type Segment } from "./purge-archive.ts";

/** Characters of the latest purge targets, about 1,200 typical URLs. Past it they are archived. */
export const MAX_RECENT_LENGTH = 100_000;
/** What each remembered purge costs besides its target. */
const PURGE_OVERHEAD = 32;

export const PURGE_KINDS = ["url", "prefix", "host", "tag"] as const;
export type PurgeKind = (typeof PURGE_KINDS)[number];

export interface PurgeTarget {
  kind: PurgeKind;
  /** In the form that `purgeTarget` gives. */
  value: string;
}

/**
 * Purges delete nothing, as a data centre can reach no cache but its own. Each gets a generation;
 * each stored response carries the generation that was current when it was requested, and is
 * ignored if a later purge names it. No clocks are compared, and a download that was under way
 * during a purge is purged too.
 */
export interface PurgeLog {
  generation: number;
  /** Whatever was requested before this generation is purged. */
  everything: number;
  /** Oldest first. */
  purges: (PurgeTarget & { generation: number })[];
  /** The purges before those, oldest first. */
  archive: Segment[];
}

export const EMPTY_PURGE_LOG: PurgeLog = { generation: 0, everything: 0, purges: [], archive: [] };

/** Normalises what a user typed, or gives undefined if it is no such target. */
export function purgeTarget(kind: PurgeKind, text: string): PurgeTarget | undefined {
  const trimmed = text.trim();
  if (kind === "tag") {
    return /^[^,]+$/.test(trimmed) ? { kind, value: trimmed.toLowerCase() } : undefined;
  }
  const hasScheme = /^https?:\/\//i.test(trimmed);
  if (!hasScheme && (kind === "url" || /^\/|:\/\//.test(trimmed))) return undefined;
  const url = URL.parse(hasScheme ? trimmed : `http://${trimmed}`);
  if (!url || /[*,]/.test(url.hostname)) return undefined;
  // A star within a name is an ordinary character. The parser would join several lines into one.
  if (/\*$|\/\*[./]/.test(url.pathname) || /[\r\n]|\shttps?:\/\//i.test(trimmed)) return undefined;
  if (kind === "url") return { kind, value: locationOf(url) + url.search };
  if (url.search !== "") return undefined;
  if (kind === "prefix") return { kind, value: locationOf(url) };
  return url.pathname === "/" ? { kind, value: url.hostname } : undefined;
}

/** Host and path. Schemes and ports are not told apart, nor spellings of one escape. */
export function locationOf(url: URL): string {
  const path = url.pathname.replace(/%[\da-f]{2}/gi, (escaped) => {
    const character = String.fromCharCode(Number.parseInt(escaped.slice(1), 16));
    return /[\w.~-]/.test(character) ? character : escaped.toUpperCase();
  });
  return url.hostname + path;
}

/** The log after one more purge. */
export function appendPurge(
  log: PurgeLog,
  targets: readonly PurgeTarget[] | "everything",
  now: number,
): PurgeLog {
  // Starting from the time keeps generations rising even if the log is lost and the cache is not.
  const generation = Math.max(log.generation + 1, now);
  if (targets === "everything")
    return { generation, everything: generation, purges: [], archive: [] };

  const latest = new Map<string, PurgeLog["purges"][number]>();
  for (const purge of [...log.purges, ...targets.map((target) => ({ ...target, generation }))]) {
    const name = `${purge.kind} ${purge.value}`;
    latest.delete(name);
    latest.set(name, purge);
  }
  const purges = [...latest.values()];

  const length = purges.reduce((sum, { value }) => sum + value.length + PURGE_OVERHEAD, 0);
  if (length <= MAX_RECENT_LENGTH) return { ...log, generation, purges };

  const { archive, forgotten } = archived(log.archive, contentsOf(purges, generation));
  // What no longer fits is widened to everything older than it, so it is never undone.
  return { generation, everything: forgotten ?? log.everything, purges: [], archive };
}

function contentsOf(purges: readonly PurgeTarget[], generation: number): Contents {
  const contents = {
    generation,
    names: [] as string[],
    prefixLengths: [] as number[],
    parameters: [] as string[],
  };
  for (const { kind, value } of purges) {
    if (kind === "prefix") contents.prefixLengths.push(value.length);
    const [location = ""] = value.split("?", 1);
    const search = value.slice(location.length);
    if (kind !== "url" || search === "") contents.names.push(`${kind} ${value}`);
    else {
      contents.names.push(urlName(location, search), anyQueryName(location));
      contents.parameters.push(...new URLSearchParams(search).keys());
    }
  }
  return contents;
}

/** A URL's name in the archive. It is the same in any order of parameters, as a key may be. */
export function urlName(location: string, search: string): string {
  return `url ${location}${search && `?${search.slice(1).split("&").sort().join("&")}`}`;
}

/** Says that a URL with this location and some query is in the archive. */
export function anyQueryName(location: string): string {
  return `url ${location}?*`;
}
