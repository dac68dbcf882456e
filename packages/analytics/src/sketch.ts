// HyperLogLog, which counts visitors without knowing them. An event keeps only its mark: the one
// register that its visitor would raise, and to what rank. A group's sketch is the highest rank in
// each register, so any selection of events has one, in any store.

export const REGISTERS = 4096;
/** A mark is `register * RANKS + rank`, in 16 bits. Ranks start at 1. */
export const RANKS = 16;

/** The estimate's terms fall below a double's precision before this many. */
export const SERIES_TERMS = 20;
export const SKETCH_SCALE = REGISTERS ** 2 / (2 * Math.LN2);

/** The mark for 32 evenly spread bits. */
export function markOf(hash: number): number {
  const rank = Math.min(Math.clz32(hash) + 1, RANKS - 1);
  return (hash & (REGISTERS - 1)) * RANKS + rank;
}

/**
 * How many visitors made a sketch, from the number of registers raised and the sum of 2^-rank over
 * them. This is Ertl's estimator (arXiv:1702.01284), which holds from one visitor up, without its
 * term for full registers.
 */
export function estimateUniques(raised: number, weight: number): number {
  const empty = 1 - raised / REGISTERS;
  let series = empty;
  for (let k = 1; k < SERIES_TERMS; k++) series += empty ** (2 ** k) * 2 ** (k - 1);
  return Math.round(SKETCH_SCALE / (REGISTERS * series + weight));
}
