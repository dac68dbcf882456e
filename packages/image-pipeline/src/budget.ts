/**
 * What a job will need in memory, from headers alone. The figures per pixel are peaks measured on
 * photographs, and the tests hold them to that. A file that needs more, such as pure noise at the
 * highest quality, stops at the hard limit of the module concerned.
 */

import type { Edits } from "@selvedge/image-url";
import { decodingScale, FULL_SIZE } from "./decode.ts";
import type { Encoding } from "./encode.ts";
import { ENGINE_NAMES, type Engines, type MemoryNeeds } from "./engine/engines.ts";
import { areaOf, turnSize } from "./geometry/orientation.ts";
import { MAX_MODULE_MEMORY, MEMORY_BUDGET } from "./limits.ts";
import type { Job, Layer } from "./plan.ts";
import { type Source, tooLarge } from "./source.ts";

const MIB = 2 ** 20;
const RGBA = 4;
/** The core module's stack, tables and colour transforms. */
const CORE_BASE = 4 * MIB;
/** jSquash's modules start with this much. */
const CODEC_MINIMUM = 16 * MIB;

/** A codec's memory, when it needs `baseMib` whatever it is given and `bytes` for this picture. */
const codec = (baseMib: number, bytes: number) => Math.max(CODEC_MINIMUM, baseMib * MIB + bytes);

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** For decoding these files, one after another, with nothing kept of them. */
function decodingNeeds(sources: Source[]): MemoryNeeds & { core: number; buffers: number } {
  const avifArea = Math.max(0, ...sources.filter(({ format }) => format === "avif").map(areaOf));
  return {
    core:
      CORE_BASE +
      Math.max(...sources.map(({ file, decoderMemory }) => file.length + decoderMemory)),
    avifDecoder:
      avifArea && codec(12, Math.max(...sources.map((source) => source.avifDecoderMemory ?? 0))),
    buffers: sum(sources.map(({ file }) => file.length)) + RGBA * avifArea,
  };
}

/** The rows that lie under the vertical filter, at 8 bytes a pixel, and the filters' weights. */
function resamplingMemory({ source, layout: { view } }: Layer): number {
  const { width, height } = turnSize(view.size, view.orientation);
  const rows = (view.region.height * decodingScale(source, view)) / FULL_SIZE;
  return (
    8 * width * Math.min(6 * Math.max(rows / height, 1) + 4, rows + 2) +
    32 * (view.region.width + rows)
  );
}

/** These steps make a new picture from the last. */
const makesCopy = ({ blur, sharpen, border, fit }: Edits) =>
  Boolean(blur || sharpen || border || fit === "pad");

const layerMemory = (layer: Layer) =>
  RGBA * areaOf(layer.layout.size) * (makesCopy(layer.edits) ? 2 : 1) + resamplingMemory(layer);

/** Bytes for each pixel that an encoder takes in the core module, and that its file takes. */
function encodingCost(
  { format, quality }: Encoding,
  animated: boolean,
): [core: number, file: number] {
  switch (format) {
    case "jpeg":
    case "baseline-jpeg":
      return quality > 92 ? [6, 1.5] : [2.5, 0.6];
    case "png":
      return [5, 2];
    case "gif":
      return [animated ? 16 : 4, 1];
    case "webp":
      return [animated ? 2 * RGBA : 0, quality === 100 ? 2 : 0.5];
    case "avif":
      return [0, 0.5];
  }
}

function webpCost({ source, edits }: Layer, quality: number): number {
  if (quality === 100) return 54;
  const colours = [edits.background, edits.border?.colour];
  const alpha = source.alpha || colours.some((colour) => colour && colour[3] < 255);
  return (quality > 92 ? 18 : 13) + (alpha ? 9 : 0);
}

export function jobNeeds({ main, overlays, frames }: Job, encoding: Encoding): MemoryNeeds {
  const layers = [main, ...overlays];
  const decoding = decodingNeeds(layers.map(({ source }) => source));
  const area = areaOf(main.layout.size);
  const [encoder, file] = encodingCost(encoding, frames > 1);
  const { format, quality } = encoding;
  return {
    ...decoding,
    core: decoding.core + sum(layers.map(layerMemory)) + encoder * area,
    webpEncoder: format === "webp" ? codec(4, webpCost(main, quality) * area) : 0,
    avifEncoder: format === "avif" ? codec(14, 30 * area) : 0,
    buffers: decoding.buffers + file * area,
  };
}

/** For coding a JPEG again: each byte of it holds about two symbols, kept in four bytes each. */
export const transcodingNeeds = ({ file, decoderMemory }: Source): MemoryNeeds => ({
  core: CORE_BASE + decoderMemory + 10 * file.length,
  buffers: 3 * file.length,
});

const totalOf = (needs: MemoryNeeds) => sum(Object.values(needs));

export const fitsInMemory = (needs: MemoryNeeds) =>
  totalOf(needs) <= MEMORY_BUDGET &&
  ENGINE_NAMES.every((name) => (needs[name] ?? 0) <= MAX_MODULE_MEMORY);

/** Makes room for `needs`, or refuses `task` for want of it. */
export function reserve(engines: Engines, needs: MemoryNeeds, task: string): void {
  if (!fitsInMemory(needs)) {
    const megabytes = Math.ceil(totalOf(needs) / MIB);
    throw tooLarge(`${task} would need about ${megabytes} MB of memory, more than there is`);
  }
  engines.makeRoom(needs);
}

const nameOf = ({ width, height, format }: Source) =>
  `the ${width}x${height} ${format.toUpperCase()}`;

export function reserveForDecoding(engines: Engines, source: Source): void {
  reserve(engines, decodingNeeds([source]), `Decoding ${nameOf(source)}`);
}

export function reserveForJob(engines: Engines, job: Job, encoding: Encoding): void {
  const { source, layout } = job.main;
  const task = `Making ${layout.size.width}x${layout.size.height} pixels from ${nameOf(source)}`;
  reserve(engines, jobNeeds(job, encoding), task);
}
