import type { Row } from "../query.ts";
import type { Advice } from "../rest.ts";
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

/** One path's groups, by the copy that would have served them: it lasts a TTL from its first. */
function copiesFor(rows: Row[], ttl: number): Row[][] {
  const copies: Row[][] = [];
  for (const local of Map.groupBy(rows, ({ colo }) => colo).values()) {
    let expiry = -Infinity;
    for (const row of local.toSorted((a, b) => Number(a.time) - Number(b.time))) {
      if (Number(row.time) >= expiry) {
        expiry = Number(row.time) + ttl;
        copies.push([]);
      }
      copies.at(-1)?.push(row);
    }
  }
  return copies;
}

/** Of the requests that one copy would have served. */
function savingOf(finding: Finding, rows: Row[]): Amount {
  const requests = total(rows, (row) => row.requests);
  const avoided = Math.max(0, requests - finding.remaining);
  const bytes = (total(rows, (row) => row.bytes) * avoided) / requests;
  return {
    requests: finding.saves.includes("requests") ? avoided : 0,
    bytes: finding.saves.includes("bytes") ? bytes : 0,
  };
}

export function gainsOf(finding: Finding, concerned: Row[], { events, outOf }: Latest): Gain[] {
  const scaled = (amount: number) => Math.round((amount * outOf) / events);
  return [...Map.groupBy(concerned, urlOf).values()].map((rows) => {
    const copies = copiesFor(rows, finding.ttl);
    const { requests, bytes } = sumOf(copies.map((copy) => savingOf(finding, copy)));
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
