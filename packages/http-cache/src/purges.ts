/** Characters of purge targets that are remembered, a little over 6,000 typical URLs. */
export const MAX_PURGE_LOG_LENGTH = 500_000;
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
}

export const EMPTY_PURGE_LOG: PurgeLog = { generation: 0, everything: 0, purges: [] };

/** Normalises what a user typed, or gives undefined if it is no such target. */
export function purgeTarget(kind: PurgeKind, text: string): PurgeTarget | undefined {
  const trimmed = text.trim();
  if (kind === "tag") {
    return /^[^,]+$/.test(trimmed) ? { kind, value: trimmed.toLowerCase() } : undefined;
  }
  const hasScheme = /^https?:\/\//i.test(trimmed);
  if (!hasScheme && (kind === "url" || /^\/|:\/\//.test(trimmed))) return undefined;
  const url = URL.parse(hasScheme ? trimmed : `http://${trimmed}`);
  if (!url || url.hostname.includes("*")) return undefined;
  if (url.pathname.endsWith("*")) return undefined;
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
  if (targets === "everything") return { generation, everything: generation, purges: [] };

  const latest = new Map<string, PurgeLog["purges"][number]>();
  for (const purge of [...log.purges, ...targets.map((target) => ({ ...target, generation }))]) {
    const name = `${purge.kind} ${purge.value}`;
    latest.delete(name);
    latest.set(name, purge);
  }
  const purges = [...latest.values()];

  // A purge that no longer fits is widened to everything older than it, so it is never undone.
  let length = 0;
  const overflow = purges.findLastIndex(({ value }) => {
    length += value.length + PURGE_OVERHEAD;
    return length > MAX_PURGE_LOG_LENGTH;
  });
  const everything = purges[overflow]?.generation ?? log.everything;
  return { generation, everything, purges: purges.filter((p) => p.generation > everything) };
}
