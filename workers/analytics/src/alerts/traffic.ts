import {
  type AnalyticsReader,
  allOf,
  anyOf,
  askedOrigin,
  not,
  oneOf,
  originFailed,
  triedOrigin,
} from "@selvedge/analytics";

/** What is usual is measured over this many windows before the present one. */
export const EARLIER_WINDOWS = 12;

const reachedCache = not(oneOf("cacheStatus", ["none"]));

const FILTERS = {
  requests: reachedCache,
  hits: allOf(reachedCache, not(askedOrigin)),
  originRequests: triedOrigin,
  originErrors: originFailed,
  attacks: anyOf(
    oneOf("securityAction", ["block"]),
    allOf(
      { field: "attackScore", op: "gte", value: 1 },
      { field: "attackScore", op: "lte", value: 20 },
    ),
  ),
};

export type Counts = Record<keyof typeof FILTERS, number>;

export interface Traffic {
  /** The end of the present window. */
  time: number;
  recent: Counts;
  earlier: Counts;
}

async function count(reader: AnalyticsReader, since: number, until: number): Promise<Counts> {
  const metrics = Object.fromEntries(
    Object.entries(FILTERS).map(([name, where]) => [name, { fn: "count", where } as const]),
  );
  const query = { since, until, by: [], metrics, orderBy: [], limit: 1 };
  const [row] = await reader.groups({ dataset: "http", ...query });
  return Object.fromEntries(Object.keys(FILTERS).map((name) => [name, row?.[name] ?? 0])) as Counts;
}

export async function readTraffic(
  reader: AnalyticsReader,
  time: number,
  windowMs: number,
): Promise<Traffic> {
  const start = time - windowMs;
  const [recent, earlier] = await Promise.all([
    count(reader, start, time),
    count(reader, start - EARLIER_WINDOWS * windowMs, start),
  ]);
  return { time, recent, earlier };
}
