/**
 * Finds the part of a picture that stands out, by maximum symmetric surround: a pixel is salient
 * as far as it differs from the mean of the largest window that is centred on it.
 */

import type { FocalPoint, Size } from "@selvedge/image-url";

/** The longer side of the preview that this works on. */
export const PREVIEW_SIDE = 96;

/** Lightness, red against green and blue against yellow, from RGB. */
const OPPONENT_CHANNELS = [
  [0.3, 0.59, 0.11],
  [0.7, -0.7, 0],
  [-0.3, -0.3, 0.6],
] as const;

/** Gives the sum of `valueAt` over any rectangle, whose far edges are exclusive, in four reads. */
function summedArea({ width, height }: Size, valueAt: (index: number) => number) {
  const table = new Float64Array((width + 1) * (height + 1));
  const at = (x: number, y: number) => table[y * (width + 1) + x] ?? 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) {
      table[(y + 1) * (width + 1) + x + 1] =
        valueAt(y * width + x) + at(x, y + 1) + at(x + 1, y) - at(x, y);
    }
  }
  return (left: number, top: number, right: number, bottom: number) =>
    at(right, bottom) - at(left, bottom) - at(right, top) + at(left, top);
}

function saliencyMap(pixels: Uint8Array, size: Size): (index: number) => number {
  const channel = (index: number, offset: number) => pixels[index * 4 + offset] ?? 0;
  const sums = OPPONENT_CHANNELS.map(([red, green, blue]) =>
    summedArea(
      size,
      (index) => red * channel(index, 0) + green * channel(index, 1) + blue * channel(index, 2),
    ),
  );
  return (index) => {
    const [x, y] = [index % size.width, Math.floor(index / size.width)];
    const [across, down] = [Math.min(x, size.width - 1 - x), Math.min(y, size.height - 1 - y)];
    return sums.reduce((total, sum) => {
      const surround = sum(x - across, y - down, x + across + 1, y + down + 1);
      return (
        total + (sum(x, y, x + 1, y + 1) - surround / ((2 * across + 1) * (2 * down + 1))) ** 2
      );
    }, 0);
  };
}

/** The centre for a crop that keeps these shares of the width and height of opaque `pixels`. */
export function salientPoint(pixels: Uint8Array, size: Size, share: Size): FocalPoint {
  const saliencyAt = saliencyMap(pixels, size);
  const columns = new Array<number>(size.width).fill(0);
  const rows = new Array<number>(size.height).fill(0);
  for (let index = 0; index < size.width * size.height; index++) {
    const [x, y, saliency] = [
      index % size.width,
      Math.floor(index / size.width),
      saliencyAt(index),
    ];
    columns[x] = (columns[x] ?? 0) + saliency;
    rows[y] = (rows[y] ?? 0) + saliency;
  }
  return {
    x: bestCentre(columns, share.width),
    y: bestCentre(rows, share.height),
    mode: "box-center",
  };
}

/**
 * The window that holds the most saliency, counting its middle more than its edges so that the
 * subject is framed, not merely included. A featureless picture is cut from its centre.
 */
function bestCentre(profile: number[], share: number): number {
  const reach = Math.max((profile.length * share) / 2, 1);
  const scoreAt = (centre: number) =>
    profile.reduce(
      (sum, saliency, at) => sum + saliency * Math.max(1 - ((at + 0.5 - centre) / reach) ** 2, 0),
      0,
    );
  let best = { centre: profile.length / 2, score: scoreAt(profile.length / 2) + 1 };
  for (let centre = 0.5; centre < profile.length; centre++) {
    const score = scoreAt(centre);
    if (score > best.score) best = { centre, score };
  }
  return best.centre / profile.length;
}
