/**
 * What a job will need in memory, from headers alone. The figures per pixel are peaks measured on
 * photographs, and the tests hold them to that. A file that needs more, such as pure noise at the
 * highest quality, stops at the hard limit of the module concerned.
 */

import { tooLarge } from "./bytes.ts";
import { decodingScale, FULL_SIZE, stripHeight } from "./decode.ts";
import { ENGINE_NAMES, type Engines, type MemoryNeeds } from "./engine/engines.ts";
import type { Encoding } from "./formats/format.ts";
import { outputFor } from "./formats/index.ts";
import { SYMBOL_COST } from "./formats/jpeg.ts";
import { areaOf, turnSize } from "./geometry/orientation.ts";
import { MAX_MODULE_MEMORY, MEMORY_BUDGET } from "./limits.ts";
import type { Job, Layer } from "./plan.ts";
import type { Source } from "./source.ts";

const MIB = 2 ** 20;
const RGBA = 4;
/** The core module's stack, tables and colour transforms. */
const CORE_BASE = 3 * MIB;
/** Scoring the probe of `quality=auto`, which is over before the encoder starts. */
const PROBE_MEMORY = 20 * MIB;

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** For decoding these files, one after another, with nothing kept of them. */
function decodingNeeds(sources: Source[], more = 0): { core: number; buffers: number } {
  // A profile's tables take several times its size once they are parsed.
  const memory = sources.map(({ decoder, profile }) => decoder.memory + 6 * (profile?.length ?? 0));
  return {
    core: CORE_BASE + Math.max(...memory) + more,
    buffers: sum(sources.map(({ file }) => file.length)),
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

export function jobNeeds(job: Job, encoding: Encoding): MemoryNeeds {
  const { main, overlays, frames } = job;
  const { format, held } = encoding;
  const layers = [main, ...overlays];
  const decoding = decodingNeeds(layers.map(({ source }) => source));
  const probing = main.edits.quality === "auto" ? PROBE_MEMORY : 0;
  const heldArea = sum((held ? layers : overlays).map(({ layout }) => areaOf(layout.size)));
  const {
    core = 0,
    buffers = 0,
    ...codecs
  } = outputFor(format).writer.memory(encoding, main.layout.size, frames > 1);
  return {
    ...codecs,
    core:
      decoding.core + sum(layers.map(streamingMemory)) + RGBA * heldArea + Math.max(core, probing),
    // The result is there in pieces, and then joined.
    buffers: decoding.buffers + 2 * buffers,
  };
}

export const transcodingNeeds = ({ file, decoder }: Source): MemoryNeeds => ({
  core: CORE_BASE + decoder.memory + SYMBOL_COST * file.length,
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

const nameOf = ({ width, height, format }: Source) => `the ${width}x${height} ${format.name}`;

export function reserveForDecoding(engines: Engines, source: Source, more = 0): void {
  reserve(engines, decodingNeeds([source], more), `Decoding ${nameOf(source)}`);
}

export function reserveForJob(engines: Engines, job: Job, encoding: Encoding): void {
  const { source, layout } = job.main;
  const { format, writer } = outputFor(encoding.format);
  if (Math.max(layout.size.width, layout.size.height) > writer.maxSide) {
    throw tooLarge(`A side of a ${format.name} can have ${writer.maxSide} pixels at most`);
  }
  const task = `Making ${layout.size.width}x${layout.size.height} pixels from ${nameOf(source)}`;
  reserve(engines, jobNeeds(job, encoding), task);
}
