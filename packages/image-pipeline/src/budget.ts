/**
 * What a job will need in memory, from headers alone. The figures per pixel are peaks measured on
 * photographs, and the tests hold them to that. A file that needs more, such as pure noise at the
 * highest quality, stops at the hard limit of the module concerned.
 */

import { decodingScale, FULL_SIZE, stripHeight } from "./decode.ts";
import { type Encoding, FRUGAL_WEBP_AREA } from "./encode.ts";
import { ENGINE_NAMES, type Engines, type MemoryNeeds } from "./engine/engines.ts";
import { areaOf, turnSize } from "./geometry/orientation.ts";
import { MAX_MODULE_MEMORY, MEMORY_BUDGET } from "./limits.ts";
import type { Job, Layer } from "./plan.ts";
import { type Source, tooLarge } from "./source.ts";

const MIB = 2 ** 20;
const RGBA = 4;
/** The core module's stack, tables and colour transforms. */
const CORE_BASE = 3 * MIB;
/** jSquash's modules start with this much. */
const CODEC_MINIMUM = 16 * MIB;

/** A codec's memory, when it needs `baseMib` whatever it is given and `bytes` for this picture. */
const codec = (baseMib: number, bytes: number) => Math.max(CODEC_MINIMUM, baseMib * MIB + bytes);

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** For decoding these files, one after another, with nothing kept of them. */
function decodingNeeds(sources: Source[]): { core: number; buffers: number } {
  const pieces = sources.flatMap(({ file, av1 }) => [file, ...(av1?.pieces ?? [])]);
  return {
    core: CORE_BASE + Math.max(...sources.map(({ decoderMemory }) => decoderMemory)),
    buffers: sum(pieces.map(({ length }) => length)),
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

/** Bytes for each column in the rows that a blur or an unsharp mask has at hand. */
const FOCUS_COST = 320;

function streamingMemory(layer: Layer): number {
  const {
    edits,
    layout: { view },
  } = layer;
  const filters = [edits.blur, edits.sharpen].filter(Boolean).length;
  return (
    resamplingMemory(layer) + view.size.width * (RGBA * stripHeight(view) + FOCUS_COST * filters)
  );
}

/** Bytes for each pixel in the JPEG of a detailed photograph. */
const jpegDensity = (quality: number) =>
  quality <= 85 ? 0.3 : quality <= 92 ? 0.45 : quality <= 96 ? 0.6 : 1.4;
/** Each byte of a JPEG holds about two symbols, which wait in two bytes each until it is written. */
const SYMBOL_COST = 4;

/** Bytes for each pixel that an encoder takes in the core module, and that its file takes. */
function encodingCost(
  { format, quality, held }: Encoding,
  animated: boolean,
): [core: number, file: number] {
  switch (format) {
    case "jpeg":
    case "baseline-jpeg":
      return [SYMBOL_COST * jpegDensity(quality), jpegDensity(quality)];
    case "png":
      return [held ? 1 : 0, 1.5];
    case "gif":
      return [animated ? 14 : 2, 0.7];
    case "webp":
      return [animated ? RGBA : 0, quality === 100 ? 1 : 0.15];
    case "avif":
      return [0, 0.15];
  }
}

function webpCost({ quality, translucent }: Encoding, area: number): number {
  if (quality === 100) return 54;
  if (translucent) return 32;
  return area >= FRUGAL_WEBP_AREA ? 11 : quality > 92 ? 18 : 13;
}

export function jobNeeds(job: Job, encoding: Encoding): MemoryNeeds {
  const { main, overlays, frames } = job;
  const { format, held, translucent } = encoding;
  const layers = [main, ...overlays];
  const decoding = decodingNeeds(layers.map(({ source }) => source));
  const heldArea = sum((held ? layers : overlays).map(({ layout }) => areaOf(layout.size)));
  const area = areaOf(main.layout.size);
  const [encoder, file] = encodingCost(encoding, frames > 1);
  return {
    core: decoding.core + sum(layers.map(streamingMemory)) + RGBA * heldArea + encoder * area,
    webpEncoder: format === "webp" ? codec(2, webpCost(encoding, area) * area) : 0,
    avifEncoder: format === "avif" ? codec(14, (translucent ? 48 : 30) * area) : 0,
    // The result is there in pieces, and then joined.
    buffers: decoding.buffers + 2 * file * area,
  };
}

export const transcodingNeeds = ({ file, decoderMemory }: Source): MemoryNeeds => ({
  core: CORE_BASE + decoderMemory + SYMBOL_COST * file.length,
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
