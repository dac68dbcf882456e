import { type Filter, type Metric, REGISTERS } from "../index.ts";
import { BUCKETS, quantileByGroup } from "./histogram.ts";
import { raiseCell, uniquesByGroup } from "./sketch-cells.ts";
import {
  addMarks,
  addToCell,
  addToCells,
  countEvents,
  countNumbers,
  type GroupedEvents,
  sumNumbers,
} from "./tally-loops.ts";

/** Something counted per group that adds up across segments and shards. Metrics derive from these. */
export type TallySpec =
  | { kind: "events"; where?: Filter | undefined }
  | { kind: "present" | "sum" | "histogram" | "sketch"; field: string; where?: Filter | undefined };

/** A total per group, or a histogram's or a sketch's cells. It crosses RPC as it is. */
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
    case "uniques":
      return [{ kind: "sketch", field, where }];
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
  if (metric.fn === "uniques") return uniquesByGroup(tallyOf(first).cells, groups);
  const totals = totalsFor(tallyOf(first), groups);
  if (!second) return totals;
  const divisors = totalsFor(tallyOf(second), groups);
  return totals.map((total, group) => total / (divisors[group] ?? 0));
}

export function addEvents(tally: Tally, spec: TallySpec, events: GroupedEvents): void {
  if (spec.kind === "events") {
    countEvents(totalsFor(tally, events.groups), events);
  } else if (spec.kind === "histogram") {
    addToCells(tally.cells, events, events.segment.numbers(spec.field));
  } else if (spec.kind === "sketch") {
    addMarks(tally.cells, events, events.segment.numbers(spec.field));
  } else {
    const numbers = events.segment.numbers(spec.field);
    (spec.kind === "sum" ? sumNumbers : countNumbers)(
      totalsFor(tally, events.groups),
      events,
      numbers,
    );
  }
}

/** Adds another table's tally. `groupOf` translates that table's groups into this one's. */
export function addTally(
  tally: Tally,
  spec: TallySpec,
  other: Tally,
  { groupOf, groups }: Pick<GroupedEvents, "groupOf" | "groups">,
): void {
  if (other.totals.length > 0) {
    const totals = totalsFor(tally, groups);
    for (let theirs = 0; theirs < groupOf.length; theirs++) {
      const group = groupOf[theirs] ?? 0;
      totals[group] = (totals[group] ?? 0) + (other.totals[theirs] ?? 0);
    }
  }
  const [width, merge] = spec.kind === "sketch" ? [REGISTERS, raiseCell] : [BUCKETS, addToCell];
  for (const [theirs, amount] of other.cells) {
    merge(
      tally.cells,
      (groupOf[Math.floor(theirs / width)] ?? 0) * width + (theirs % width),
      amount,
    );
  }
}
