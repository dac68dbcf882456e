import { MAX_ROWS } from "../check-query.ts";
import type { Row } from "../query.ts";
import type { Advice } from "../rest.ts";
import { SECOND } from "../time.ts";
import type { Finding } from "./findings.ts";
import type { Latest } from "./latest.ts";

export type Amount = Advice["saves"];

/** What a fix would have saved for one path. A row is a group of the requests concerned. */
export interface Gain extends Amount {
  host: string;
  path: string;
  /** The requests that would still have gone to the origin. */
  trips: number;
  rows: Row[];
}

export const urlOf = (row: Row) => `${row.host} ${row.path}`;
export const total = <T>(items: T[], amount: (item: T) => unknown) =>
  items.reduce((sum, item) => sum + Number(amount(item)), 0);

/** The steps in which time is replayed, in milliseconds. */
export function stepOf(finding: Finding, { selection, events }: Latest): number {
  // With more requests than groups, finer steps would lose those of the paths that gain.
  if (events > MAX_ROWS) return finding.ttl;
  const finest = Math.ceil((selection.until - selection.since) / MAX_ROWS / SECOND) * SECOND;
  return Math.min(finest, finding.ttl / 10);
}

/** Requests that one copy would have served, or one after another if they last less than a step. */
interface Copy {
  lifetime: number;
  rows: Row[];
}

/** One path's groups, by the copy that would have served them: it lasts a TTL from its first. */
function copiesFor(finding: Finding, rows: Row[]): Copy[] {
  const copies: Copy[] = [];
  const placeOf = (row: Row) => `${row.colo} ${finding.variants ?? row.variantMark}`;
  for (const alike of Map.groupBy(rows, placeOf).values()) {
    let expiry = -Infinity;
    for (const row of alike.toSorted((a, b) => Number(a.time) - Number(b.time))) {
      if (Number(row.time) >= expiry) {
        const present = finding.keepsTtl && row.ttl !== null ? Number(row.ttl) * SECOND : Infinity;
        const lifetime = Math.min(finding.ttl, present);
        expiry = Number(row.time) + lifetime;
        copies.push({ lifetime, rows: [] });
      }
      copies.at(-1)?.rows.push(row);
    }
  }
  return copies;
}

function savingOf(finding: Finding, { lifetime, rows }: Copy, step: number): Amount {
  const requests = total(rows, (row) => row.requests);
  // Within a step, requests are taken to come at random: each miss serves those of one lifetime.
  const misses = lifetime < step ? requests / (1 + (requests * lifetime) / step) : 1;
  const avoided = Math.max(0, requests - Math.max(misses, finding.variants ?? 1));
  const bytes = (total(rows, (row) => row.bytes) * avoided) / requests;
  return {
    requests: finding.saves.includes("requests") ? avoided : 0,
    bytes: finding.saves.includes("bytes") ? bytes : 0,
  };
}

export function gainsOf(finding: Finding, concerned: Row[], latest: Latest): Gain[] {
  const step = stepOf(finding, latest);
  const scaled = (amount: number) => Math.round((amount * latest.outOf) / latest.events);
  return [...Map.groupBy(concerned, urlOf).values()].map((rows) => {
    const copies = copiesFor(finding, rows);
    const { requests, bytes } = sumOf(copies.map((copy) => savingOf(finding, copy, step)));
    return {
      host: String(rows[0]?.host),
      path: String(rows[0]?.path),
      requests: scaled(requests),
      bytes: scaled(bytes),
      trips: scaled(total(rows, (row) => row.requests) - requests),
      rows,
    };
  });
}

export function sumOf(savings: Amount[]): Amount {
  return {
    requests: total(savings, (saving) => saving.requests),
    bytes: total(savings, (saving) => saving.bytes),
  };
}
