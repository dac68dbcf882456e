import { RANKS, REGISTERS } from "../index.ts";
import { BUCKETS, bucketOf } from "./histogram.ts";
import { scratch } from "./scratch.ts";
import type { Segment } from "./segment.ts";
import { raiseCell } from "./sketch-cells.ts";

export interface GroupedEvents {
  segment: Segment;
  /** Each counted event's group. The others have any. */
  groupOf: Int32Array;
  groups: number;
  /** 1 for the events that this tally counts. */
  mask: Uint8Array;
}

// These loops multiply by the mask. A branch on it, such as hit or miss, is too random to predict.
// A single group is added up in a register: in memory, each addition waits for the one before.

export function countEvents(totals: Float64Array, { groupOf, groups, mask }: GroupedEvents): void {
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

export function sumNumbers(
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

export function countNumbers(
  totals: Float64Array,
  { groupOf, mask }: GroupedEvents,
  numbers: Float64Array,
): void {
  for (let i = 0; i < groupOf.length; i++) {
    const group = groupOf[i] ?? 0;
    if (!Number.isNaN(numbers[i])) totals[group] = (totals[group] ?? 0) + (mask[i] ?? 0);
  }
}

export function addToCell(cells: Map<number, number>, cell: number, count: number): void {
  cells.set(cell, (cells.get(cell) ?? 0) + count);
}

/** The first groups are counted in an array, which is all of them for most queries. */
const DENSE_GROUPS = 8;

export function addToCells(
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

export function addMarks(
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
