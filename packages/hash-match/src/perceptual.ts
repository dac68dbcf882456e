/**
 * The perceptual hash, version 1: the 144 lowest spatial frequencies of a grey thumbnail.
 *
 * Resizing and compression change high frequencies and leave these alone. Brightness mostly moves
 * the mean, which is left out, and contrast the scale, which is divided out. Stored hashes depend
 * on every number that shapes the bytes: to change one is to make a new version.
 */
import { HASH_BYTES } from "./hash.ts";

/** The thumbnail is this many pixels each way, whatever the picture's shape. */
export const THUMBNAIL_SIZE = 64;

/**
 * The least `detail` of an image that may be listed. Below it, the hash describes noise or a bare
 * gradient, which unrelated images share.
 */
export const MIN_DETAIL_TO_LIST = 1;
/** Lower, so that a darker or softer copy of a barely listable image is still looked up. */
export const MIN_DETAIL_TO_MATCH = MIN_DETAIL_TO_LIST / 2;

/** Cosines along each axis, from constant to 13 half-waves. */
const COSINES = Array.from({ length: 14 }, (_, halfWaves) =>
  Float64Array.from({ length: THUMBNAIL_SIZE }, (_, at) => {
    const scale = (halfWaves === 0 ? 1 : Math.SQRT2) / THUMBNAIL_SIZE;
    return scale * Math.cos((Math.PI * halfWaves * (at + 0.5)) / THUMBNAIL_SIZE);
  }),
);

/** The frequency of each byte: lowest first, and in a tie the more horizontal first. */
const FREQUENCIES = COSINES.flatMap((down, v) =>
  COSINES.map((_, u) => ({ u, down, radius: Math.sqrt(u * u + v * v) })),
)
  .sort((a, b) => a.radius - b.radius)
  .slice(1, 1 + HASH_BYTES);

/** Spreads the bytes so that unrelated pictures are about 870 apart, four default thresholds. */
const GAIN = 0.4;
/** Gradients and stripes excite fewer frequencies than this; a symmetric logo excites more. */
const FREQUENCIES_OF_DETAIL = 24;

export interface PerceptualHash {
  hash: Uint8Array;
  /** How much structure the picture has: 0 when flat, about 10 for an ordinary photograph. */
  detail: number;
}

/** Hashes a thumbnail of `THUMBNAIL_SIZE`² grey bytes, in rows. */
export function perceptualHash(pixels: Uint8Array): PerceptualHash {
  if (pixels.length !== THUMBNAIL_SIZE ** 2) {
    throw new RangeError(`A thumbnail has ${THUMBNAIL_SIZE ** 2} pixels, not ${pixels.length}`);
  }
  const waves = spectrum(Float64Array.from(pixels, fadeHighlights));

  // In photographs amplitude falls as 1 / frequency. Undoing half of that lets fine structure
  // tell pictures apart, without handing the hash over to compression noise.
  const weighted = waves.map(({ amplitude, radius }) => amplitude * Math.sqrt(radius));
  const mean = weighted.reduce((sum, value) => sum + Math.abs(value), 0) / HASH_BYTES;
  const toByte = (value: number) => Math.round(127.5 * (1 + Math.tanh((GAIN * value) / mean)));

  // Fading bends a plain gradient, which would pass for detail.
  const detail = Math.min(detailOf(waves), detailOf(spectrum(Float64Array.from(pixels))));
  return { hash: Uint8Array.from(weighted, toByte), detail };
}

interface Wave {
  radius: number;
  amplitude: number;
}

/** A cosine transform, across and then down, of only the frequencies that the hash keeps. */
function spectrum(tones: Float64Array): Wave[] {
  const rows = Array.from({ length: THUMBNAIL_SIZE }, (_, y) =>
    tones.subarray(y * THUMBNAIL_SIZE, (y + 1) * THUMBNAIL_SIZE),
  );
  const columns = COSINES.map((across) => rows.map((row) => dot(row, across)));
  return FREQUENCIES.map(({ u, down, radius }) => ({
    radius,
    amplitude: dot(columns[u] ?? [], down),
  }));
}

function detailOf(waves: Wave[]): number {
  const strengths = waves.map(({ amplitude, radius }) => Math.abs(amplitude) * radius);
  return strengths.sort((a, b) => b - a)[FREQUENCIES_OF_DETAIL - 1] ?? 0;
}

/** Brightening clips highlights, so contrast counts for less and less from mid-grey to white. */
function fadeHighlights(grey: number): number {
  return grey - Math.max(0, grey - 128) ** 2 / 254;
}

function dot(a: ArrayLike<number>, b: Float64Array): number {
  let sum = 0;
  for (let at = 0; at < b.length; at++) sum += (a[at] ?? 0) * (b[at] ?? 0);
  return sum;
}
