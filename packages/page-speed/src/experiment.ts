import {
  type AnalyticsReader,
  allOf,
  type Metric,
  oneOf,
  type Row,
  type Selection,
  VITAL_THRESHOLDS,
} from "@selvedge/analytics";
import type { Comparison, Estimate } from "@selvedge/contract/page-speed";
import { experimentGroup, type PageRewrite } from "@selvedge/contract/speed";

const LEVEL = 0.75;
/** For 95% confidence. */
const Z = 1.96;
/** With fewer views, the ranks that bound a percentile run into the sample's end. */
export const MIN_VIEWS = 30;

const VITALS = Object.keys(VITAL_THRESHOLDS) as Comparison["vital"][];

/**
 * The quantiles that bound the true 75th percentile. How many of `views` fall below that is
 * binomial, whatever their distribution, so this needs no assumption about page times.
 */
export function boundingLevels(views: number): [number, number] {
  const margin = Z * Math.sqrt((LEVEL * (1 - LEVEL)) / views);
  return [LEVEL - margin, LEVEL + margin];
}

/** The interval of `on - off` from their own intervals, which need not be symmetric (MOVER). */
export function differenceOf(on: Estimate, off: Estimate): Estimate {
  const value = on.value - off.value;
  return {
    value,
    low: value - Math.hypot(on.value - on.low, off.high - off.value),
    high: value + Math.hypot(on.high - on.value, off.value - off.low),
  };
}

/** Compares each vital's 75th percentile in the views with a rewrite and in those without. */
export async function compareGroups(
  reader: AnalyticsReader,
  rewrite: PageRewrite,
  selection: Selection,
): Promise<Comparison[]> {
  const [on, off] = await Promise.all([
    estimates(reader, experimentGroup(rewrite, "on"), selection),
    estimates(reader, experimentGroup(rewrite, "off"), selection),
  ]);
  return VITALS.map((vital) => {
    const groups = { on: on(vital), off: off(vital) };
    const difference =
      groups.on.p75 && groups.off.p75 && differenceOf(groups.on.p75, groups.off.p75);
    return { vital, ...groups, difference, verdict: verdictOf(difference) };
  });
}

function verdictOf(difference: Estimate | null): Comparison["verdict"] {
  if (!difference) return "too few views";
  if (difference.high < 0) return "better";
  return difference.low > 0 ? "worse" : "no clear difference";
}

async function estimates(reader: AnalyticsReader, group: string, selection: Selection) {
  async function ask(metrics: [string, Metric][]): Promise<Row> {
    const filter = allOf(selection.filter, oneOf("experiment", [group]));
    const query = { ...selection, filter, by: [], orderBy: [], limit: 1 };
    const rows = await reader.groups({ ...query, metrics: Object.fromEntries(metrics) });
    return rows[0] ?? {};
  }

  const counts = await ask(
    VITALS.map((field) => [field, { fn: "count", where: { field, op: "gte", value: 0 } }]),
  );
  const viewsOf = (vital: string) => Number(counts[vital] ?? 0);
  const quantiles = await ask(
    VITALS.flatMap((field) => {
      const [low, high] = boundingLevels(Math.max(viewsOf(field), MIN_VIEWS));
      return Object.entries({ value: LEVEL, low, high }).map(([name, level]): [string, Metric] => [
        field + name,
        { fn: "quantile", field, level },
      ]);
    }),
  );
  return (vital: string): Comparison["on"] => {
    const read = (name: string) => Number(quantiles[vital + name]);
    const p75 = { value: read("value"), low: read("low"), high: read("high") };
    return { views: viewsOf(vital), p75: viewsOf(vital) >= MIN_VIEWS ? p75 : null };
  };
}
