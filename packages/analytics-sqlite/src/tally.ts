import type { Filter, Metric } from "@selvedge/analytics";
import { BUCKETS, bucketOf, quantileByGroup } from "./histogram.ts";
import type { Segment } from "./segment.ts";

/** Something counted per group that adds up across segments and shards. Metrics derive from these. */
export type TallySpec =
  | { kind: "events"; where?: Filter | undefined }
  | { kind: "present" | "sum" | "histogram"; field: string; where?: Filter | undefined };

/** A total per group, or for a histogram a count per cell. It crosses RPC as it is. */
export interface Tally {
  totals: Float64Array;
  cells: Map<number, number>;
}

export function emptyTally(): Tally {
  return { totals: new Float64Array(0), cells: new Map() };
}

/** What a metric needs: one tally, or two to divide. */
export function specsOf(metric: Metric): [TallySpec] | [TallySpec, TallySpec] {
  const { where } = metric;
  if (metric.fn === "count") return [{ kind: "events", where }];
  const { field } = metric;
  switch (metric.fn) {
    case "sum":
      return [{ kind: "sum", field, where }];
    case "quantile":
      return [{ kind: "histogram", field, where }];
    case "avg":
      return [
        { kind: "sum", field, where },
        { kind: "present", field, where },
      ];
    case "share":
      return [
        { kind: "present", field, where },
        { kind: "present", field },
      ];
  }
}

function totalsFor(tally: Tally, groups: number): Float64Array {
  if (tally.totals.length < groups) {
    const grown = new Float64Array(Math.ceil(groups * 1.25));
    grown.set(tally.totals);
    tally.totals = grown;
  }
  return tally.totals;
}

/** A metric's value in each group, NaN where it has none. */
export function finish(
  metric: Metric,
  tallyOf: (spec: TallySpec) => Tally,
  groups: number,
): Float64Array {
  const [first, second] = specsOf(metric);
  if (metric.fn === "quantile") return quantileByGroup(tallyOf(first).cells, groups, metric.level);
  const totals = totalsFor(tallyOf(first), groups);
  if (!second) return totals;
  const divisors = totalsFor(tallyOf(second), groups);
  return totals.map((total, group) => total / (divisors[group] ?? 0));
}

/** Adds a segment's events. `groupOf` has each event's group, or -1 for one that is left out. */
export function addEvents(
  tally: Tally,
  spec: TallySpec,
  segment: Segment,
  groupOf: Int32Array,
  groups: number,
): void {
  if (spec.kind === "histogram") {
    addToCells(tally.cells, groupOf, segment.numbers(spec.field));
  } else if (spec.kind === "events") {
    countEvents(totalsFor(tally, groups), groupOf);
  } else {
    addNumbers(totalsFor(tally, groups), groupOf, segment.numbers(spec.field), spec.kind === "sum");
  }
}

function countEvents(totals: Float64Array, groupOf: Int32Array): void {
  for (let i = 0; i < groupOf.length; i++) {
    const group = groupOf[i] ?? -1;
    if (group >= 0) totals[group] = (totals[group] ?? 0) + 1;
  }
}

function addNumbers(
  totals: Float64Array,
  groupOf: Int32Array,
  numbers: Float64Array,
  sum: boolean,
): void {
  for (let i = 0; i < groupOf.length; i++) {
    const group = groupOf[i] ?? -1;
    const value = numbers[i] ?? Number.NaN;
    if (group >= 0 && value >= 0) totals[group] = (totals[group] ?? 0) + (sum ? value : 1);
  }
}

function addToCells(cells: Map<number, number>, groupOf: Int32Array, numbers: Float64Array): void {
  for (let i = 0; i < groupOf.length; i++) {
    const group = groupOf[i] ?? -1;
    const value = numbers[i] ?? Number.NaN;
    if (group < 0 || Number.isNaN(value)) continue;
    const cell = group * BUCKETS + bucketOf(value);
    cells.set(cell, (cells.get(cell) ?? 0) + 1);
  }
}

/** Adds another table's tally. `groupOf` translates that table's groups into this one's. */
export function addTally(tally: Tally, other: Tally, groupOf: Int32Array, groups: number): void {
  if (other.totals.length > 0) addNumbers(totalsFor(tally, groups), groupOf, other.totals, true);
  for (const [theirs, count] of other.cells) {
    const cell = (groupOf[Math.floor(theirs / BUCKETS)] ?? 0) * BUCKETS + (theirs % BUCKETS);
    tally.cells.set(cell, (tally.cells.get(cell) ?? 0) + count);
  }
}
