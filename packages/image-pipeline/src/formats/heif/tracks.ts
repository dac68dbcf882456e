/** The `moov` box of an animated AVIF: where each frame lies, and how long it is shown. */

import type { Size } from "@selvedge/image-url";
import { corrupt, Reader } from "../../bytes.ts";
import { type Animation, addPart } from "../format.ts";
import { type Box, bodyOf, findBody, openFullBox, readBoxes } from "./items.ts";

/** Bytes of a visual sample entry before its size, and between that and its properties. */
const [BEFORE_SIZE, AFTER_SIZE] = [24, 50];

export interface Track extends Size, Animation {
  /** The types of its references to other tracks. An alpha track has `auxl`. */
  references: string[];
  properties: Box[];
  samples: Uint8Array[];
}

const inside = (boxes: Box[], type: string) => readBoxes(findBody(boxes, type) ?? new Uint8Array());

function readTable<Row>(boxes: Box[], type: string, read: (fields: Reader) => Row): Row[] {
  const { fields } = openFullBox(bodyOf(boxes, type));
  const rows: Row[] = [];
  for (let count = fields.uint(4); count > 0; count--) addPart(rows, read(fields));
  return rows;
}

/** Samples lie end to end in chunks. Each run of chunks says how many are in one. */
function readSamples(file: Uint8Array, tables: Box[]): Uint8Array[] {
  const wide = tables.some(({ type }) => type === "co64");
  const chunks = readTable(tables, wide ? "co64" : "stco", (fields) => fields.uint(wide ? 8 : 4));
  const runs = new Map(
    readTable(tables, "stsc", (fields) => {
      const [firstChunk = 0, samples = 0] = [fields.uint(4), fields.uint(4), fields.uint(4)];
      return [firstChunk - 1, samples];
    }),
  );
  const sizes = openFullBox(bodyOf(tables, "stsz")).fields;
  const [commonSize, total] = [sizes.uint(4), sizes.uint(4)];
  const samples: Uint8Array[] = [];
  let perChunk = 0;
  for (const [index, offset] of chunks.entries()) {
    perChunk = runs.get(index) ?? perChunk;
    const chunk = new Reader(file, "big").skip(offset);
    for (let left = Math.min(perChunk, total - samples.length); left > 0; left--) {
      addPart(samples, chunk.take(commonSize || sizes.uint(4)));
    }
  }
  if (samples.length === 0) throw corrupt("there is no frame");
  return samples;
}

/** The field that follows the times of creation and change, and the size of a time. */
function openHeader(boxes: Box[], type: string) {
  const { version, fields } = openFullBox(bodyOf(boxes, type));
  const timeSize = version === 1 ? 8 : 4;
  return { timeSize, fields: fields.skip(2 * timeSize) };
}

function readDelays(media: Box[], tables: Box[], frames: number): number[] {
  const ticksPerSecond = openHeader(media, "mdhd").fields.uint(4) || 1;
  const delays: number[] = [];
  for (const { count, ticks } of readTable(tables, "stts", (fields) => ({
    count: fields.uint(4),
    ticks: fields.uint(4),
  }))) {
    for (let left = count; left > 0 && delays.length < frames; left--) {
      delays.push(Math.round((1000 * ticks) / ticksPerSecond));
    }
  }
  return delays;
}

/** An edit list may repeat until the track's duration is filled. With none, browsers loop. */
function readPlays(track: Box[]): number {
  const list = findBody(inside(track, "edts"), "elst");
  if (!list) return 0;
  const { version, flags, fields } = openFullBox(list);
  if ((flags & 1) === 0) return 1;
  const once = fields.skip(4).uint(version === 1 ? 8 : 4);
  const header = openHeader(track, "tkhd");
  const duration = header.fields.skip(8).uint(header.timeSize);
  const isEndless = duration >= 256 ** header.timeSize - 1 || once === 0;
  return isEndless ? 0 : Math.min(Math.ceil(duration / once), 0xffff);
}

/** The tracks that hold AV1. */
export function readTracks(file: Uint8Array): Track[] {
  const tracks = inside(readBoxes(file), "moov").filter(({ type }) => type === "trak");
  // A picture, its alpha, and room for a thumbnail with its own.
  return tracks.slice(0, 4).flatMap(({ body }) => {
    const track = readBoxes(body);
    const media = inside(track, "mdia");
    const tables = inside(inside(media, "minf"), "stbl");
    const [entry] = readBoxes(bodyOf(tables, "stsd").subarray(8));
    if (entry?.type !== "av01") return [];
    const fields = new Reader(entry.body, "big").skip(BEFORE_SIZE);
    const samples = readSamples(file, tables);
    return {
      width: fields.uint(2),
      height: fields.uint(2),
      properties: readBoxes(fields.skip(AFTER_SIZE).rest()),
      references: inside(track, "tref").map(({ type }) => type),
      samples,
      delays: readDelays(media, tables, samples.length),
      plays: readPlays(track),
    };
  });
}
