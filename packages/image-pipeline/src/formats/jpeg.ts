import type { Size } from "@selvedge/image-url";
import { concat, corrupt, latin1, Reader } from "../bytes.ts";
import { areaOf } from "../geometry/orientation.ts";
import { densityAt, type Format, type Writer } from "./format.ts";
import { findGainMap } from "./jpeg-gain-map.ts";
import {
  APP1,
  APP2,
  EXIF,
  findAll,
  insert,
  join,
  type Segment,
  START_OF_SCAN,
  split,
  XMP,
} from "./jpeg-segments.ts";

const HUFFMAN_TABLES = 0xc4;
const END_OF_IMAGE = 0xd9;
const PROFILE = "ICC_PROFILE\0";
const MAX_SEGMENT_BODY = 65_533;
/** A row of blocks, its samples, and the order in which each of a dozen scans visits them. */
const MEMORY_PER_COLUMN = 512;
/** The stretch of the file that each of them has at hand. */
const MEMORY_FOR_SCANS = 2 ** 20;

/** Each byte of a JPEG holds about two symbols, which wait in two bytes each until it is written. */
export const SYMBOL_COST = 4;

const isFrameHeader = ({ kind }: Segment) =>
  kind >> 4 === 0xc && kind !== HUFFMAN_TABLES && kind !== 0xcc;

function readFrame(segments: Segment[]) {
  const frame = segments.find(isFrameHeader);
  if (!frame) throw corrupt("there is no frame header");
  const fields = new Reader(frame.body, "big", 1);
  return { height: fields.uint(2), width: fields.uint(2), components: fields.uint(1) };
}

/** A profile is cut into parts, each of which begins with its number and their count. */
function readProfile(segments: Segment[]): Uint8Array | undefined {
  const parts = findAll(segments, APP2, PROFILE).sort(([a = 0], [b = 0]) => a - b);
  return parts.length > 0 ? concat(parts.map((part) => part.subarray(2))) : undefined;
}

const writer = (progressive: boolean): Writer => ({
  // What libjpeg, and so every browser, will open.
  maxSide: 65_500,
  carriesP3: true,
  loss: { guess: 73, exponent: 0.55 },
  memory({ quality }, size) {
    const buffers = densityAt(quality) * areaOf(size);
    return { core: SYMBOL_COST * buffers + MEMORY_PER_COLUMN * size.width, buffers };
  },
  still(engines, { handle }, { quality, fullChroma }) {
    const core = engines.get("core");
    return core.outputOf(() =>
      core.call("encode_jpeg", handle, quality, Number(progressive), Number(fullChroma)),
    );
  },
});

export const jpeg: Required<Format> = {
  name: "JPEG",
  mediaType: "image/jpeg",
  signature: /^\xff\xd8\xff/,

  readHeader(file) {
    const { segments } = split(file);
    const { width, height } = readFrame(segments);
    return {
      width,
      height,
      alpha: false,
      exif: findAll(segments, APP1, EXIF)[0],
      xmp: findAll(segments, APP1, XMP)[0],
      profile: readProfile(segments),
      isHdr: findGainMap(file, segments) !== undefined,
      decoder: {
        open: "open_jpeg",
        memory: width * MEMORY_PER_COLUMN + MEMORY_FOR_SCANS,
        shrinks: true,
      },
    };
  },

  withMetadata(file, { exif, xmp, profile }) {
    const { segments, scans } = split(file);
    const segment = (kind: number, prefix: string, data?: Uint8Array) =>
      data && prefix.length + data.length <= MAX_SEGMENT_BODY
        ? [{ kind, body: concat([latin1(prefix), data]) }]
        : [];
    const added = [
      ...segment(APP1, EXIF, exif),
      ...segment(APP1, XMP, xmp),
      ...segment(
        APP2,
        `${PROFILE}\x01\x01`,
        readFrame(segments).components > 1 ? profile : undefined,
      ),
    ];
    const kept = segments.filter(({ kind }) => kind !== APP1);
    return join(insert(kept, added), scans);
  },

  writers: { jpeg: writer(true), "baseline-jpeg": writer(false) },
};

/** `file` with the ICC profile of `original`. */
export function copyJpegProfile(original: Uint8Array, file: Uint8Array): Uint8Array {
  const profile = split(original).segments.filter(
    (each) => findAll([each], APP2, PROFILE).length > 0,
  );
  const { segments, scans } = split(file);
  return join(insert(segments, profile), scans);
}

/** Tiny files grow with their extra scans, and huge ones are slow for browsers to decode. */
export const suitsProgressive = ({ width, height }: Size) =>
  width * height >= 50 * 50 && width * height <= 3000 * 3000;

/**
 * For a progressive JPEG of our own writing: where its header ends, where the DC scan ends, and
 * where the last scan, of fine detail, begins. Each later scan begins with its Huffman tables.
 */
export function scanOffsets(file: Uint8Array): number[] {
  const headerEnd = file.length - split(file).scans.length;
  const reader = new Reader(file, "big");
  const starts: number[] = [];
  for (let at = headerEnd; at >= 0; at = file.indexOf(0xff, at + 1)) {
    const kind = file[at + 1];
    // A gain map may follow.
    if (kind === END_OF_IMAGE) break;
    if (kind === HUFFMAN_TABLES) starts.push(at);
    if (kind === HUFFMAN_TABLES || kind === START_OF_SCAN) {
      reader.offset = at + 2;
      at += 1 + reader.uint(2);
    }
  }
  return [headerEnd, ...starts.slice(0, 1), ...starts.slice(-1)];
}
