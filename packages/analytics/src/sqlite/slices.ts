import type { PackedValues } from "./packed-values.ts";
import { scratch } from "./scratch.ts";
import type { Dimension } from "./segment.ts";

/** A part of a query's groups, chosen by the hash of their keys: one too big for memory runs in these. */
export interface Slice {
  index: number;
  count: number;
  /** Narrows it to the keys that a census has marked as repeated, or to the others. */
  among?: { repeated: Int32Array; wanted: boolean };
}

export const WHOLE: Slice = { index: 0, count: 1 };

/**
 * A bit for each hash of a key: whether an event had it, and whether more than one did. A key that
 * is not repeated is a whole group by itself, as most of a crawler's paths are, and needs no table.
 */
export interface Census {
  seen: Int32Array;
  repeated: Int32Array;
}

/** 2 MB for each set. Of a million keys, 6% are taken for repeated, which costs only time. */
const CENSUS_BITS = 24;

export function emptyCensus(): Census {
  const words = 2 ** CENSUS_BITS / 32;
  return { seen: new Int32Array(words), repeated: new Int32Array(words) };
}

export function addToCensus({ seen, repeated }: Census, keys: Dimension[], mask: Uint8Array): void {
  const hashes = hashesOf(keys, mask.length);
  for (let i = 0; i < mask.length; i++) {
    if (mask[i] === 0) continue;
    const place = placeOf(hashes[i] ?? 0);
    const word = place >> 5;
    repeated[word] = (repeated[word] ?? 0) | ((seen[word] ?? 0) & (1 << place));
    seen[word] = (seen[word] ?? 0) | (1 << place);
  }
}

export function mergeCensus({ seen, repeated }: Census, other: Census): void {
  for (let word = 0; word < seen.length; word++) {
    const [ours, theirs] = [seen[word] ?? 0, other.seen[word] ?? 0];
    repeated[word] = (repeated[word] ?? 0) | (other.repeated[word] ?? 0) | (ours & theirs);
    seen[word] = ours | theirs;
  }
}

/** Takes the events of other slices out of `mask`. */
export function keepSlice(mask: Uint8Array, keys: Dimension[], slice: Slice): void {
  const { index, count, among } = slice;
  if (count === 1 && !among) return;
  const hashes = hashesOf(keys, mask.length);
  for (let i = 0; i < mask.length; i++) {
    const hash = hashes[i] ?? 0;
    const place = placeOf(hash);
    const isRepeated = (((among?.repeated[place >> 5] ?? 0) >>> place) & 1) === 1;
    if (hash % count !== index || (among && isRepeated !== among.wanted)) mask[i] = 0;
  }
}

function placeOf(hash: number): number {
  return hash >>> (32 - CENSUS_BITS);
}

function mix(hash: number, word: number): number {
  const product = Math.imul(hash ^ word, 0x9e3779b1);
  return product ^ (product >>> 15);
}

/** The hash of each event's key, which is the same in every segment and shard. */
function hashesOf(keys: Dimension[], events: number): Uint32Array {
  const hashes = scratch(Uint32Array, events);
  for (const { values, codes } of keys) {
    const byCode = hashValues(values);
    for (let i = 0; i < events; i++) hashes[i] = mix(hashes[i] ?? 0, byCode[codes[i] ?? 0] ?? 0);
  }
  return hashes;
}

function hashValues({ count, words }: PackedValues): Int32Array {
  const hashes = scratch(Int32Array, count);
  for (let at = 0, index = 0, hash = 1; at < words.length; at++) {
    const word = words[at] ?? 0;
    hash = mix(hash, word);
    if (word >>> 24 !== 0) continue;
    // A NUL in its last byte makes this a value's last word.
    hashes[index++] = hash;
    hash = 1;
  }
  return hashes;
}
