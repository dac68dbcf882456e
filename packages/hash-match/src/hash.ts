/** Bytes in a hash. Many hashes travel as one `Uint8Array`, end to end. */
export const HASH_BYTES = 144;
export const HASH_DIGITS = HASH_BYTES * 2;

export const DEFAULT_THRESHOLD = 220;
/** The distance between all zeros and all 255s, so every hash is within it. */
export const MAX_THRESHOLD = 3060;

export function countHashes(hashes: Uint8Array): number {
  return hashes.length / HASH_BYTES;
}

/** A view of one hash among many. */
export function hashAt(hashes: Uint8Array, index: number): Uint8Array {
  return hashes.subarray(index * HASH_BYTES, (index + 1) * HASH_BYTES);
}

/** A copy of the hashes at `indexes`. */
function pickHashes(hashes: Uint8Array, indexes: readonly number[]): Uint8Array {
  const picked = new Uint8Array(indexes.length * HASH_BYTES);
  for (const [to, from] of indexes.entries()) picked.set(hashAt(hashes, from), to * HASH_BYTES);
  return picked;
}

export function squaredDistance(a: Uint8Array, b: Uint8Array): number {
  let sum = 0;
  for (let at = 0; at < HASH_BYTES; at++) sum += ((a[at] ?? 0) - (b[at] ?? 0)) ** 2;
  return sum;
}

/**
 * The largest squared distance whose root is within `threshold`. Squaring alone can round down,
 * and a reported distance, sent back as the threshold, must still match.
 */
export function squaredLimit(threshold: number): number {
  const nearest = Math.round(threshold ** 2);
  return Math.sqrt(nearest) <= threshold ? nearest : nearest - 1;
}

/** Hashes, and the label of each. */
export interface Entries {
  hashes: Uint8Array;
  labels: (string | null)[];
}

export function pickEntries({ hashes, labels }: Entries, indexes: readonly number[]): Entries {
  return {
    hashes: pickHashes(hashes, indexes),
    labels: indexes.map((index) => labels[index] ?? null),
  };
}

/** The indexes of the hashes that equal no earlier one. */
export function firstOccurrences(hashes: Uint8Array): number[] {
  // Latin-1 gives each byte a character of its own, which makes hashes cheap to use as keys.
  const text = new TextDecoder("latin1").decode(hashes);
  const seen = new Set<string>();
  return Array.from({ length: countHashes(hashes) }, (_, index) => index).filter((index) => {
    const key = text.slice(index * HASH_BYTES, (index + 1) * HASH_BYTES);
    return !seen.has(key) && seen.add(key);
  });
}
