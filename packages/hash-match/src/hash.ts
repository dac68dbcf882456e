/** Bytes in a hash. Many hashes travel as one `Uint8Array`, end to end. */
export const HASH_BYTES = 144;
export const HASH_DIGITS = HASH_BYTES * 2;

/** Hashes of edits that are stored with a picture. `variants.ts` makes them. */
export const VARIANTS = 88;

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

/** A copy of `parts`, end to end. Each is any number of hashes. */
export function joinHashes(parts: Uint8Array[]): Uint8Array {
  const joined = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let at = 0;
  for (const part of parts) {
    joined.set(part, at);
    at += part.length;
  }
  return joined;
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
  /** For the entries that have them, by index: `VARIANTS` hashes each. */
  variants?: Map<number, Uint8Array>;
}

/** How many hashes `entries` are, with their variants. */
export function placesOf({ labels, variants }: Omit<Entries, "hashes">): number {
  return labels.length + (variants?.size ?? 0) * VARIANTS;
}

export function pickEntries(entries: Entries, indexes: readonly number[]): Required<Entries> {
  const variants = new Map<number, Uint8Array>();
  for (const [to, from] of indexes.entries()) {
    const own = entries.variants?.get(from);
    if (own) variants.set(to, own);
  }
  return {
    hashes: joinHashes(indexes.map((index) => hashAt(entries.hashes, index))),
    labels: indexes.map((index) => entries.labels[index] ?? null),
    variants,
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
