import { estimateUniques, REGISTERS } from "../index.ts";

/** Each group's unique visitors. `cells` has the highest rank by `group * REGISTERS + register`. */
export function uniquesByGroup(cells: Map<number, number>, groups: number): Float64Array {
  const raised = new Float64Array(groups);
  const weights = new Float64Array(groups);
  for (const [cell, rank] of cells) {
    const group = Math.floor(cell / REGISTERS);
    raised[group] = (raised[group] ?? 0) + 1;
    weights[group] = (weights[group] ?? 0) + 2 ** -rank;
  }
  return raised.map((count, group) => estimateUniques(count, weights[group] ?? 0));
}

export function raiseCell(cells: Map<number, number>, cell: number, rank: number): void {
  if (rank > (cells.get(cell) ?? 0)) cells.set(cell, rank);
}
