import { type Filter, type Metric, RANKS, REGISTERS } from "@selvedge/analytics";
import { BUCKETS, bucketOf, quantileByGroup } from "./histogram.ts";
import { scratch } from "./scratch.ts";
import type { Segment } from "./segment.ts";
import { raiseCell, uniquesByGroup } from "./sketch-cells.ts";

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

export interface GroupedEvents {
  segment: Segment;
  /** Each counted event's group. The others have any. */
  groupOf: Int32Array;
  groups: number;
  /** 1 for the events that this tally counts. */
  mask: Uint8Array;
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

// These loops multiply by the mask. A branch on it, such as hit or miss, is too random to predict.
// A single group is added up in a register: in memory, each addition waits for the one before.

function countEvents(totals: Float64Array, { groupOf, groups, mask }: GroupedEvents): void {
  if (groups === 1) {
    let count = 0;
    for (let i = 0; i < groupOf.length; i++) count += mask[i] ?? 0;
    totals[0] = (totals[0] ?? 0) + count;
    return;
  }
  for (let i = 0; i < groupOf.length; i++) {
    const group = groupOf[i] ?? 0;
    totals[group] = (totals[group] ?? 0) + (mask[i] ?? 0);
  }
}

function sumNumbers(
  totals: Float64Array,
  { groupOf, groups, mask }: GroupedEvents,
  numbers: Float64Array,
): void {
  if (groups === 1) {
    let sum = 0;
    for (let i = 0; i < groupOf.length; i++) {
      const value = numbers[i] ?? Number.NaN;
      if (value > 0) sum += value * (mask[i] ?? 0);
    }
    totals[0] = (totals[0] ?? 0) + sum;
    return;
  }
  for (let i = 0; i < groupOf.length; i++) {
    const group = groupOf[i] ?? 0;
    const value = numbers[i] ?? Number.NaN;
    if (value > 0) totals[group] = (totals[group] ?? 0) + value * (mask[i] ?? 0);
  }
}

function countNumbers(
  totals: Float64Array,
  { groupOf, mask }: GroupedEvents,
  numbers: Float64Array,
): void {
  for (let i = 0; i < groupOf.length; i++) {
    const group = groupOf[i] ?? 0;
    if (!Number.isNaN(numbers[i])) totals[group] = (totals[group] ?? 0) + (mask[i] ?? 0);
  }
}

function addToCell(cells: Map<number, number>, cell: number, count: number): void {
  cells.set(cell, (cells.get(cell) ?? 0) + count);
}

/** The first groups are counted in an array, which is all of them for most queries. */
const DENSE_GROUPS = 8;

function addToCells(
  cells: Map<number, number>,
  { groupOf, groups, mask }: GroupedEvents,
  numbers: Float64Array,
): void {
  const dense = scratch(Int32Array, Math.min(groups, DENSE_GROUPS) * BUCKETS);
  for (let i = 0; i < groupOf.length; i++) {
    const group = groupOf[i] ?? 0;
    const value = numbers[i] ?? Number.NaN;
    if (Number.isNaN(value) || mask[i] === 0) continue;
    const cell = group * BUCKETS + bucketOf(value);
    if (cell < dense.length) dense[cell] = (dense[cell] ?? 0) + 1;
    else addToCell(cells, cell, 1);
  }
  for (let cell = 0; cell < dense.length; cell++) {
    if (dense[cell]) addToCell(cells, cell, dense[cell] ?? 0);
  }
}

function addMarks(
  cells: Map<number, number>,
  { groupOf, mask }: GroupedEvents,
  marks: Float64Array,
): void {
  for (let i = 0; i < groupOf.length; i++) {
    const mark = marks[i] ?? Number.NaN;
    if (mask[i] === 0 || Number.isNaN(mark)) continue;
    raiseCell(cells, (groupOf[i] ?? 0) * REGISTERS + Math.floor(mark / RANKS), mark % RANKS);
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
