/** One fixed period's counter, with the times of its first, mean and last hit. */
export interface Tally {
  readonly count: number;
  readonly first: number;
  readonly mean: number;
  readonly last: number;
}

export const NOTHING: Tally = tallyOf(0, 0);

export function tallyOf(count: number, time: number): Tally {
  return { count, first: time, mean: time, last: time };
}

export function sum(a: Tally, b: Tally): Tally {
  if (a.count === 0) return b;
  if (b.count === 0) return a;
  const count = a.count + b.count;
  return {
    count,
    first: Math.min(a.first, b.first),
    mean: a.mean + ((b.mean - a.mean) * b.count) / count,
    last: Math.max(a.last, b.last),
  };
}

/**
 * Estimates how many hits came after `cutoff`: the count times the share that remains. The hits
 * are taken to be evenly spaced on each side of their mean.
 */
export function countAfter(tally: Tally, cutoff: number): number {
  const { count, first, mean, last } = tally;
  if (cutoff >= last) return 0;
  if (cutoff < first) return count;
  const late = lateShare(tally);
  const share =
    cutoff >= mean
      ? (late * (last - cutoff)) / (last - mean)
      : 1 - ((1 - late) * (cutoff - first)) / (mean - first);
  // The first hit is known to be gone.
  return Math.ceil((count - 1) * share);
}

/** The inverse of `countAfter`: the earliest cutoff that leaves `level` hits, fewer than all. */
export function cutoffLeaving(tally: Tally, level: number): number {
  const { count, first, mean, last } = tally;
  if (level <= 0 || first === last) return last;
  const share = level / (count - 1);
  const late = lateShare(tally);
  return share <= late
    ? last - ((last - mean) * share) / late
    : first + ((mean - first) * (1 - share)) / (1 - late);
}

/** The share of hits that must lie after the mean for it to be the mean. */
function lateShare({ first, mean, last }: Tally): number {
  return (mean - first) / (last - first);
}
