/** A grey picture large enough to look for borders in, and the hashes of parts of it. */
import { type PerceptualHash, perceptualHash, THUMBNAIL_SIZE } from "./perceptual.ts";

/** A preview is this many pixels each way, whatever the picture's shape. */
export const PREVIEW_SIZE = 256;

/** A part of a preview, in pixels from its top left corner. Edges may fall within a pixel. */
export interface Box {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

/** What is left once a share of the width or height is cut from some sides. */
export function boxWithout({ left = 0, top = 0, right = 0, bottom = 0 }: Partial<Box>): Box {
  return {
    left: left * PREVIEW_SIZE,
    top: top * PREVIEW_SIZE,
    right: (1 - right) * PREVIEW_SIZE,
    bottom: (1 - bottom) * PREVIEW_SIZE,
  };
}

export const WHOLE = boxWithout({});

const STRIDE = PREVIEW_SIZE + 1;

export class Preview {
  readonly pixels: Uint8Array;
  /** A summed-area table: the total of the pixels above and to the left of each corner. */
  readonly #sums = new Int32Array(STRIDE ** 2);

  constructor(pixels: Uint8Array) {
    this.pixels = pixels;
    const sums = this.#sums;
    for (let y = 0; y < PREVIEW_SIZE; y++) {
      for (let x = 0, row = 0; x < PREVIEW_SIZE; x++) {
        row += pixels[y * PREVIEW_SIZE + x] ?? 0;
        sums[(y + 1) * STRIDE + x + 1] = (sums[y * STRIDE + x + 1] ?? 0) + row;
      }
    }
  }

  hash(box: Box): PerceptualHash {
    return perceptualHash(this.#thumbnail(box));
  }

  /** `box`, stretched to a thumbnail in which each pixel is the mean of the area it covers. */
  #thumbnail({ left, top, right, bottom }: Box): Float64Array {
    const [width, height] = [(right - left) / THUMBNAIL_SIZE, (bottom - top) / THUMBNAIL_SIZE];
    const tones = new Float64Array(THUMBNAIL_SIZE ** 2);
    let above = this.#sumsAlong(top, left, width);
    for (let y = 0; y < THUMBNAIL_SIZE; y++) {
      const below = this.#sumsAlong(top + (y + 1) * height, left, width);
      for (let x = 0; x < THUMBNAIL_SIZE; x++) {
        const sum = (below[x + 1] ?? 0) - (below[x] ?? 0) - (above[x + 1] ?? 0) + (above[x] ?? 0);
        tones[y * THUMBNAIL_SIZE + x] = sum / (width * height);
      }
      above = below;
    }
    return tones;
  }

  /** The table's values at height `y`, for each edge of a row of thumbnail pixels. */
  #sumsAlong(y: number, left: number, step: number): number[] {
    const sums = this.#sums;
    const row = Math.min(Math.floor(y), PREVIEW_SIZE - 1);
    const values: number[] = [];
    for (let edge = 0; edge <= THUMBNAIL_SIZE; edge++) {
      const x = left + edge * step;
      const column = Math.min(Math.floor(x), PREVIEW_SIZE - 1);
      const at = row * STRIDE + column;
      const upper = mix(sums[at] ?? 0, sums[at + 1] ?? 0, x - column);
      const lower = mix(sums[at + STRIDE] ?? 0, sums[at + STRIDE + 1] ?? 0, x - column);
      values.push(mix(upper, lower, y - row));
    }
    return values;
  }
}

function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}
