import type { Range } from "./ip.ts";

/** Builds a membership test over ranges of integers or addresses, by binary search. */
export function rangeSet<T extends number | string>(
  ranges: readonly Range<T>[],
): (value: T) => boolean {
  const disjoint: [T, T][] = [];
  for (const [first, last] of ranges.toSorted(([a], [b]) => (a < b ? -1 : Number(a > b)))) {
    const open = disjoint.at(-1);
    if (!open || first > open[1]) disjoint.push([first, last]);
    else if (last > open[1]) open[1] = last;
  }

  return (value) => {
    let low = 0;
    let high = disjoint.length;
    while (low < high) {
      const middle = (low + high) >>> 1;
      const range = disjoint[middle] as Range<T>;
      if (value < range[0]) high = middle;
      else if (value > range[1]) low = middle + 1;
      else return true;
    }
    return false;
  };
}
