import {
  type AnalyticsReader,
  allOf,
  type Metric,
  not,
  oneOf,
  type Row,
  type Selection,
  VITAL_THRESHOLDS,
} from "@selvedge/analytics";
import type { Diagnosis } from "@selvedge/contract/page-speed";

type Vital = keyof typeof VITAL_THRESHOLDS;

const VITALS = Object.keys(VITAL_THRESHOLDS) as Vital[];
const PHASES = {
  ttfb: "lcpTtfb",
  load_delay: "lcpLoadDelay",
  load_time: "lcpLoadTime",
  render_delay: "lcpRenderDelay",
};
const BLAMED: Partial<Record<Vital, string>> = {
  lcp: "lcpElement",
  inp: "inpTarget",
  cls: "clsTarget",
};
const MAX_ROWS = 2000;

const ADVICE = {
  uncached: { cause: "The origin is slow, and the page is not cached", settings: ["cache_rule"] },
  ttfb: { cause: "The page is cached, so the network or redirects are slow", settings: [] },
  load_delay: { cause: "The largest image is requested late", settings: ["preload_lcp"] },
  load_time: {
    cause: "The largest image takes long to download",
    settings: ["responsive_images", "polish"],
  },
  render_delay: { cause: "Scripts or styles hold up the paint", settings: ["rocket_loader"] },
  inp: { cause: "Scripts keep the page busy after an interaction", settings: [] },
  cls: {
    cause: "Content moves as something above it gets its size",
    settings: ["responsive_images"],
  },
};

export interface Ranking {
  sort: Vital;
  limit: number;
  /** Paths with fewer reports of that metric are left out. */
  minViews: number;
  /** The settings that are on already, and so are no advice. */
  inUse: string[];
}

/** The paths with the worst 75th percentile of one vital, each with its likeliest cause. */
export async function slowestPaths(
  reader: AnalyticsReader,
  selection: Selection,
  { sort, limit, minViews, inUse }: Ranking,
): Promise<Diagnosis[]> {
  const reported = { field: sort, op: "gte", value: 0 } as const;
  const metrics: Record<string, Metric> = {
    views: { fn: "count", where: reported },
    cached: { fn: "count", where: allOf(reported, oneOf("cacheStatus", ["hit", "browser"])) },
  };
  for (const field of VITALS) metrics[`${field}P75`] = { fn: "quantile", field, level: 0.75 };
  for (const field of Object.values(PHASES)) metrics[`${field}Avg`] = { fn: "avg", field };
  const busiest = { orderBy: [{ key: "views", descending: true }], limit: MAX_ROWS };
  const rows = await reader.groups({ ...selection, ...busiest, by: ["host", "path"], metrics });
  const slowest = rows
    .filter(({ views }) => Number(views) >= minViews)
    .sort((a, b) => Number(b[`${sort}P75`]) - Number(a[`${sort}P75`]))
    .slice(0, limit);

  const blamed = slowest.length > 0 && BLAMED[sort];
  const paths = oneOf(
    "path",
    slowest.map(({ path }) => `${path}`),
  );
  const elements = blamed
    ? await reader.groups({
        ...selection,
        ...busiest,
        filter: allOf(selection.filter, paths, not(oneOf(blamed, [""]))),
        by: ["host", "path", blamed],
        metrics: { views: { fn: "count" } },
      })
    : [];
  return slowest.map((row) => {
    const top = elements.find(({ host, path }) => host === row.host && path === row.path);
    const { settings, ...diagnosis } = diagnose(row, sort);
    return {
      ...diagnosis,
      element: top && blamed ? `${top[blamed]}` : null,
      setting: settings.find((id) => !inUse.includes(id)) ?? null,
    };
  });
}

function diagnose(row: Row, vital: Vital) {
  const read = <Name extends string>(columns: (readonly [Name, string])[]) =>
    Object.fromEntries(columns.map(([name, key]) => [name, row[key]])) as Record<Name, number>;
  const p75 = read(VITALS.map((name) => [name, `${name}P75`] as const));
  const names = Object.keys(PHASES) as (keyof typeof PHASES)[];
  const phases = read(names.map((name) => [name, `${PHASES[name]}Avg`] as const));
  const lcp_phases = phases.ttfb === null ? null : phases;

  function causeOf(): keyof typeof ADVICE {
    if (vital !== "lcp" && vital !== "fcp") return vital;
    if (vital === "lcp" && lcp_phases)
      return names.reduce((a, b) => (phases[b] > phases[a] ? b : a));
    return p75.ttfb > p75[vital] / 2 ? "ttfb" : "render_delay";
  }

  const cause = causeOf();
  const isUncached = cause === "ttfb" && Number(row.cached) < Number(row.views) * 0.75;
  const isGood = p75[vital] <= VITAL_THRESHOLDS[vital].good;
  return {
    host: `${row.host}`,
    path: `${row.path}`,
    views: Number(row.views),
    p75,
    lcp_phases,
    ...(isGood ? { cause: null, settings: [] } : ADVICE[isUncached ? "uncached" : cause]),
  };
}
