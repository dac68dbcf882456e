/** What the configuration boxes of AV1 and HEVC say. */

import type { Size } from "@selvedge/image-url";
import { Reader } from "../../bytes.ts";
import { addPart } from "../format.ts";
import { type Box, bodyOf, findBody } from "./items.ts";
import type { Channel } from "./pictures.ts";

/** The AV1 decoder pads each side of a picture to a multiple of this. HEVC pads less. */
const ALIGNMENT = 128;
/** Eight frames to predict from, the one being decoded, and the one being read. */
const FRAMES_IN_A_SEQUENCE = 10;
const ANY_LAYER = 0xffff;
const DECODER_BASE = 2 ** 20;

const paddedArea = ({ width, height }: Size) =>
  Math.ceil(width / ALIGNMENT) * Math.ceil(height / ALIGNMENT) * ALIGNMENT ** 2;

/** HEVC keeps these apart from a picture's data. */
export function parameterSetsOf(properties: Box[]): Uint8Array[] {
  const configuration = findBody(properties, "hvcC");
  if (!configuration) return [];
  const fields = new Reader(configuration, "big").skip(22);
  const sets: Uint8Array[] = [];
  for (let kinds = fields.uint(1); kinds > 0; kinds--) {
    for (let left = fields.skip(1).uint(2); left > 0; left--)
      addPart(sets, fields.take(fields.uint(2)));
  }
  return sets;
}

/** `bytesPerPixel` is for each tile that is kept, and `notes` for the decoder's on the one at hand. */
function hevc(configuration: Uint8Array) {
  const samples = [1, 1.5, 2, 3][(configuration[16] ?? 0) & 3] ?? 0;
  const lengthSize = ((configuration[21] ?? 0) & 3) + 1;
  return { settings: [lengthSize, 0, 0], bytesPerPixel: 2 * samples, notes: 2 * samples + 2 };
}

function av1(properties: Box[], isSequence: boolean) {
  const flags = bodyOf(properties, "av1C")[2] ?? 0;
  const [deep, grey, halvedAcross, halvedDown] = [0x40, 0x10, 0x08, 0x04].map((bit) => flags & bit);
  const samples = grey ? 1 : 1 + 2 / (halvedAcross ? 2 : 1) / (halvedDown ? 2 : 1);
  const [point, layer] = [findBody(properties, "a1op"), findBody(properties, "lsel")];
  return {
    settings: [0, (point?.[0] ?? 0) & 31, layer ? new Reader(layer, "big").uint(2) : ANY_LAYER],
    bytesPerPixel: samples * (deep ? 2 : 1),
    notes: isSequence ? 2.5 : 0.7,
  };
}

/** The words that choose a channel's decoder, the most pixels that it may make, and its memory. */
export function codecOf({ columns, rows, tile, properties, samples }: Channel) {
  const isSequence = samples.length > columns * rows;
  const configuration = findBody(properties, "hvcC");
  const { settings, bytesPerPixel, notes } = configuration
    ? hevc(configuration)
    : av1(properties, isSequence);
  const kept = isSequence ? FRAMES_IN_A_SEQUENCE : columns + Number(rows > 1);
  const maxArea = paddedArea(tile);
  const lengths = samples.map(({ data }) => data.reduce((sum, { length }) => sum + length, 0));
  const data =
    (configuration ? 3 : 1) * lengths.reduce((most, length) => Math.max(most, length), 0);
  const memory = DECODER_BASE + 512 * tile.width + (kept * bytesPerPixel + notes) * maxArea + data;
  return { settings, maxArea, memory };
}
