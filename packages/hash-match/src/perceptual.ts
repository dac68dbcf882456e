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
const WAVES = 14;
const COSINES = Float64Array.from({ length: WAVES * THUMBNAIL_SIZE }, (_, index) => {
  const [halfWaves, at] = [Math.floor(index / THUMBNAIL_SIZE), index % THUMBNAIL_SIZE];
  const scale = (halfWaves === 0 ? 1 : Math.SQRT2) / THUMBNAIL_SIZE;
  return scale * Math.cos((Math.PI * halfWaves * (at + 0.5)) / THUMBNAIL_SIZE);
});

/** The frequency of each byte: lowest first, and in a tie the more horizontal first. */
const FREQUENCIES = Array.from({ length: WAVES ** 2 }, (_, at) => {
  const [u, v] = [at % WAVES, Math.floor(at / WAVES)];
  return { u, v, radius: Math.sqrt(u * u + v * v) };
})
  .sort((a, b) => a.radius - b.radius)
  .slice(1, 1 + HASH_BYTES);

/** Spreads the bytes so that unrelated pictures are about 870 apart. */
const GAIN = 0.4;
/** Gradients and stripes excite fewer frequencies than this; a symmetric logo excites more. */
const FREQUENCIES_OF_DETAIL = 24;

/** The amplitude of `u` half-waves across and `v` down is at `v * WAVES + u`. */
type Spectrum = Float64Array;

export interface PerceptualHash {
  hash: Uint8Array;
  /** How much structure the picture has: 0 when flat, about 10 for an ordinary photograph. */
  detail: number;
  /** The hash of the picture with its rows and columns swapped. */
  transposed(): Uint8Array;
}

/** Hashes a thumbnail of `THUMBNAIL_SIZE`² greys from 0 to 255, in rows. */
export function perceptualHash(pixels: Uint8Array | Float64Array): PerceptualHash {
  if (pixels.length !== THUMBNAIL_SIZE ** 2) {
    throw new RangeError(`A thumbnail has ${THUMBNAIL_SIZE ** 2} pixels, not ${pixels.length}`);
  }
  const tones = new Float64Array(pixels);
  const plain = spectrumOf(tones);
  const faded = spectrumOf(fadeHighlights(tones));
  return {
    hash: quantise(faded, 1, WAVES),
    // Fading bends a plain gradient, which would pass for detail.
    detail: Math.min(detailOf(faded), detailOf(plain)),
    transposed: () => quantise(faded, WAVES, 1),
  };
}

/** The hash of the picture reversed along one axis, which negates the odd waves along it. */
export function reversed(hash: Uint8Array, axis: "across" | "down"): Uint8Array {
  const result = hash.slice();
  FREQUENCIES.forEach(({ u, v }, at) => {
    if ((axis === "across" ? u : v) % 2 === 1) result[at] = 255 - (hash[at] ?? 0);
  });
  return result;
}

/** A cosine transform, across and then down. Each pass swaps the axes. */
function spectrumOf(tones: Float64Array): Spectrum {
  return transformRows(transformRows(tones));
}

/** Takes two waves and two rows at a time, which halves the loads and overlaps the additions. */
function transformRows(tones: Float64Array): Float64Array {
  const size = THUMBNAIL_SIZE;
  const rows = tones.length / size;
  const amplitudes = new Float64Array(WAVES * rows);
  const cosines = COSINES;
  for (let wave = 0; wave < WAVES; wave += 2) {
    for (let row = 0; row < rows; row += 2) {
      let a = 0;
      let b = 0;
      let c = 0;
      let d = 0;
      for (let tone = row * size, cosine = wave * size; tone < (row + 1) * size; tone++, cosine++) {
        const upper = tones[tone] ?? 0;
        const lower = tones[tone + size] ?? 0;
        const slow = cosines[cosine] ?? 0;
        const fast = cosines[cosine + size] ?? 0;
        a += upper * slow;
        b += lower * slow;
        c += upper * fast;
        d += lower * fast;
      }
      const at = wave * rows + row;
      amplitudes[at] = a;
      amplitudes[at + 1] = b;
      amplitudes[at + rows] = c;
      amplitudes[at + rows + 1] = d;
    }
  }
  return amplitudes;
}

function quantise(spectrum: Spectrum, strideOfU: number, strideOfV: number): Uint8Array {
  // In photographs amplitude falls as 1 / frequency. Undoing half of that lets fine structure
  // tell pictures apart, without handing the hash over to compression noise.
  const weighted = FREQUENCIES.map(
    ({ u, v, radius }) => (spectrum[u * strideOfU + v * strideOfV] ?? 0) * Math.sqrt(radius),
  );
  const mean = weighted.reduce((sum, value) => sum + Math.abs(value), 0) / HASH_BYTES;
  const toByte = (value: number) => Math.round(127.5 * (1 + Math.tanh((GAIN * value) / mean)));
  return new Uint8Array(weighted.map(toByte));
}

function detailOf(spectrum: Spectrum): number {
  const strengths = FREQUENCIES.map(
    ({ u, v, radius }) => Math.abs(spectrum[v * WAVES + u] ?? 0) * radius,
  );
  return new Float64Array(strengths).sort().at(-FREQUENCIES_OF_DETAIL) ?? 0;
}

/** Brightening clips highlights, so contrast counts for less and less from mid-grey to white. */
function fadeHighlights(tones: Float64Array): Float64Array {
  for (let at = 0; at < tones.length; at++) {
    const grey = tones[at] ?? 0;
    const excess = Math.max(0, grey - 128);
    tones[at] = grey - (excess * excess) / 254;
  }
  return tones;
}
