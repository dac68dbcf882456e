/** Synthetic lists, queries and pictures, and the brute-force answers, for tests and benchmarks. */
import { countHashes, HASH_BYTES, hashAt, squaredDistance } from "./hash.ts";
import type { Nearest } from "./kernel.ts";

/** Gives numbers from 0 up to 1. */
type Random = () => number;

export function uniformHashes(count: number, random: Random): Uint8Array {
  const words = new Uint32Array((count * HASH_BYTES) / 4);
  for (let at = 0; at < words.length; at++) words[at] = random() * 2 ** 32;
  return new Uint8Array(words.buffer);
}

/**
 * Families of lookalikes, about 340 apart within a family. Small values are far more common than
 * large ones, as in hashes made of gradient sums.
 */
export function clusteredHashes(count: number, random: Random, families = 1000): Uint8Array {
  const centres = uniformHashes(families, random).map((value) => value ** 3 / 255 ** 2);
  const hashes = new Uint8ClampedArray(count * HASH_BYTES);
  for (let index = 0; index < count; index++) {
    // Squared, so that a few families are much larger than the rest.
    const centre = hashAt(centres, Math.floor(random() ** 2 * families));
    for (let at = 0; at < HASH_BYTES; at++) {
      hashes[index * HASH_BYTES + at] = (centre[at] ?? 0) + (random() - 0.5) * 80;
    }
  }
  return new Uint8Array(hashes.buffer);
}

/** A hash about `distance` from `hash`, and no farther, moved a little in every dimension. */
export function hashNear(hash: Uint8Array, distance: number, random: Random): Uint8Array {
  const steps = Array.from(hash, () => random() - 0.5);
  const scale = distance / Math.hypot(...steps);
  return hash.map((value, at) => {
    const step = Math.trunc((steps[at] ?? 0) * scale);
    return value + step < 0 || value + step > 255 ? value - step : value + step;
  });
}

/** Queries that alternate: within 105 of a stored hash, then about 256 from one. */
export function mixedQueries(stored: Uint8Array, count: number, random: Random): Uint8Array {
  const queries = new Uint8Array(count * HASH_BYTES);
  for (let index = 0; index < count; index++) {
    const source = hashAt(stored, Math.floor(random() * countHashes(stored)));
    queries.set(hashNear(source, index % 2 ? 261 : random() * 105, random), index * HASH_BYTES);
  }
  return queries;
}

export function bruteForce(
  stored: Uint8Array,
  query: Uint8Array,
  threshold: number,
): Nearest | null {
  let best = { position: -1, squaredDistance: Number.POSITIVE_INFINITY };
  for (let position = 0; position < countHashes(stored); position++) {
    const squared = squaredDistance(hashAt(stored, position), query);
    if (squared < best.squaredDistance) best = { position, squaredDistance: squared };
  }
  return Math.sqrt(best.squaredDistance) <= threshold ? best : null;
}

/** Grey pixels, in rows: overlapping discs of all sizes, which is how photographs are structured. */
export function syntheticPicture(width: number, height: number, random: Random): Uint8Array {
  const discs = Array.from({ length: 120 }, (_, rank) => ({
    x: random(),
    y: random(),
    radius: 0.03 + 0.3 * (rank / 120) ** 4,
    grey: 20 + 200 * random(),
  }));
  return Uint8Array.from({ length: width * height }, (_, at) => {
    const [x, y] = [(at % width) / width, Math.floor(at / width) / height];
    const top = discs.find((disc) => (disc.x - x) ** 2 + (disc.y - y) ** 2 < disc.radius ** 2);
    return top?.grey ?? 128;
  });
}
