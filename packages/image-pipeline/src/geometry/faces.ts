/** Finds faces with face-api's tiny detector, whose network is in `wasm/image/src/faces.rs`. */

import type { Size } from "@selvedge/image-url";
import manifest from "@vladmandic/face-api/model/tiny_face_detector_model-weights_manifest.json" with {
  type: "json",
};
import type { Rect } from "./orientation.ts";

/** The longer sides at which a picture is searched, from faces in a group to a close-up. */
export const SEARCH_SIDES = [608, 384, 224];
/** Pixels along a cell of the network's result. */
const CELL = 32;
/** The sizes, in cells, that its five guesses for a cell start from. */
const ANCHORS = [
  [1.603231, 2.094468],
  [6.041143, 7.080126],
  [2.882459, 3.518061],
  [4.266906, 5.178857],
  [9.041765, 10.66308],
] as const;
const MIN_CONFIDENCE = 0.45;
/** It marks a face from brow to chin. These shares more take in the hair and ears. */
const MARGINS = { side: 0.1, top: 0.35, bottom: 0.1 };

/** From the model's file, which has a byte for each weight, to the floats that the network reads. */
export function unpackWeights(model: Uint8Array): Uint8Array {
  const weights = new Float32Array(model);
  let start = 0;
  for (const { shape, quantization } of manifest.flatMap((group) => group.weights)) {
    const end = start + shape.reduce((count, side) => count * side);
    for (; start < end; start++)
      weights[start] = (model[start] ?? 0) * quantization.scale + quantization.min;
  }
  return new Uint8Array(weights.buffer);
}

const sigmoid = (value: number) => 1 / (1 + Math.exp(-value));

/** The heads among the network's guesses for a picture of `size`, in shares of its sides. */
export function headsIn(guesses: Float32Array, size: Size): Rect[] {
  const columns = Math.ceil(size.width / CELL);
  const heads: Rect[] = [];
  for (let index = 0; 5 * index < guesses.length; index++) {
    const [across = 0, down = 0, wide = 0, tall = 0, sure = 0] = guesses.subarray(
      5 * index,
      5 * index + 5,
    );
    const [cell, anchor] = [Math.floor(index / ANCHORS.length), ANCHORS[index % ANCHORS.length]];
    if (!anchor || sigmoid(sure) < MIN_CONFIDENCE) continue;
    const [x, y] = [(cell % columns) + sigmoid(across), Math.floor(cell / columns) + sigmoid(down)];
    const [width, height] = [anchor[0] * Math.exp(wide), anchor[1] * Math.exp(tall)];
    heads.push({
      x: ((x - (0.5 + MARGINS.side) * width) * CELL) / size.width,
      y: ((y - (0.5 + MARGINS.top) * height) * CELL) / size.height,
      width: ((1 + 2 * MARGINS.side) * width * CELL) / size.width,
      height: ((1 + MARGINS.top + MARGINS.bottom) * height * CELL) / size.height,
    });
  }
  return heads;
}
