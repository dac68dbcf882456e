/**
 * Buckets for whole numbers, at three significant digits: 0 to 999 exactly, then 900 to each power
 * of ten. Counts per bucket add up across shards, and a bucket is within 0.5% of its values.
 */
export const BUCKETS = 16_384;

export function bucketOf(value: number): number {
  let step = 1;
  let skipped = 0;
  while (value >= 1000 * step) {
    step *= 10;
    skipped += 900;
  }
  return skipped + Math.round(value / step);
}

export function bucketValue(bucket: number): number {
  const power = Math.max(0, Math.floor((bucket - 100) / 900));
  return (bucket - 900 * power) * 10 ** power;
}

/**
 * The nearest-rank quantile of each group, or NaN for one with no values. `cells` counts values
 * by `group * BUCKETS + bucket`.
 */
export function quantileByGroup(
  cells: Map<number, number>,
  groups: number,
  level: number,
): Float64Array {
  const totals = new Float64Array(groups);
  for (const [cell, count] of cells) {
    const group = Math.floor(cell / BUCKETS);
    totals[group] = (totals[group] ?? 0) + count;
  }
  const ranks = totals.map((total) => Math.ceil(total * level));
  const quantiles = new Float64Array(groups).fill(Number.NaN);
  for (const cell of Float64Array.from(cells.keys()).sort()) {
    const group = Math.floor(cell / BUCKETS);
    if (!Number.isNaN(quantiles[group])) continue;
    const rank = (ranks[group] ?? 0) - (cells.get(cell) ?? 0);
    ranks[group] = rank;
    if (rank <= 0) quantiles[group] = bucketValue(cell % BUCKETS);
  }
  return quantiles;
}
