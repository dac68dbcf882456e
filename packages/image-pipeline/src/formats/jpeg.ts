import type { Size } from "@selvedge/image-url";
import { bigEndian, concat, corrupt, latin1, Reader, startsWith } from "../bytes.ts";
import { addPart, type Container } from "./container.ts";

const START_OF_SCAN = 0xda;
const HUFFMAN_TABLES = 0xc4;
const APP0 = 0xe0;
const APP1 = 0xe1;
const APP2 = 0xe2;
const EXIF = "Exif\0\0";
const XMP = "http://ns.adobe.com/xap/1.0/\0";
const MAX_SEGMENT_BODY = 65_533;
/** A row of blocks, its samples, and the order in which each of a dozen scans visits them. */
const MEMORY_PER_COLUMN = 512;
/** The stretch of the file that each of them has at hand. */
const MEMORY_FOR_SCANS = 2 ** 20;

interface Segment {
  kind: number;
  body: Uint8Array;
}

/** The segments before the first scan, and the rest of the file. */
function split(file: Uint8Array): { segments: Segment[]; scans: Uint8Array } {
  const reader = new Reader(file, "big", 2);
  const segments: Segment[] = [];
  for (;;) {
    // Decoders step over stray bytes between segments, and files in the wild rely on it.
    while (reader.uint(1) !== 0xff);
    const kind = reader.uint(1);
    if (kind === START_OF_SCAN) return { segments, scans: file.subarray(reader.offset - 2) };
    if (kind === 0xff) reader.offset--;
    else if (kind > 1 && (kind < 0xd0 || kind > 0xd9)) {
      addPart(segments, { kind, body: reader.take(Math.max(reader.uint(2) - 2, 0)) });
    }
  }
}

function join(segments: Segment[], scans: Uint8Array): Uint8Array {
  const pieces = segments.flatMap(({ kind, body }) => [
    [0xff, kind],
    bigEndian(body.length + 2, 2),
    body,
  ]);
  return concat([[0xff, 0xd8], ...pieces, scans]);
}

/** JFIF's segment has to stay first. */
function insert(segments: Segment[], added: Segment[]): Segment[] {
  return segments.toSpliced(segments[0]?.kind === APP0 ? 1 : 0, 0, ...added);
}

const isFrameHeader = ({ kind }: Segment) =>
  kind >> 4 === 0xc && kind !== HUFFMAN_TABLES && kind !== 0xcc;

export const jpeg: Container = {
  readHeader(file) {
    const { segments } = split(file);
    const frame = segments.find(isFrameHeader);
    if (!frame) throw corrupt("there is no frame header");
    const fields = new Reader(frame.body, "big", 1);
    const [height, width] = [fields.uint(2), fields.uint(2)];
    const find = (prefix: string) =>
      segments
        .find(({ kind, body }) => kind === APP1 && startsWith(body, prefix))
        ?.body.subarray(prefix.length);
    return {
      width,
      height,
      alpha: false,
      exif: find(EXIF),
      xmp: find(XMP),
      decoderMemory: width * MEMORY_PER_COLUMN + MEMORY_FOR_SCANS,
    };
  },

  withMetadata(file, { exif, xmp }) {
    const { segments, scans } = split(file);
    const added = [exif && concat([latin1(EXIF), exif]), xmp && concat([latin1(XMP), xmp])]
      .filter((body) => body !== undefined)
      .filter((body) => body.length <= MAX_SEGMENT_BODY)
      .map((body) => ({ kind: APP1, body }));
    return join(
      insert(
        segments.filter(({ kind }) => kind !== APP1),
        added,
      ),
      scans,
    );
  },
};

/** `file` with the ICC profile of `original`. */
export function copyJpegProfile(original: Uint8Array, file: Uint8Array): Uint8Array {
  const profile = split(original).segments.filter(
    ({ kind, body }) => kind === APP2 && startsWith(body, "ICC_PROFILE\0"),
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
    if (kind === HUFFMAN_TABLES) starts.push(at);
    if (kind === HUFFMAN_TABLES || kind === START_OF_SCAN) {
      reader.offset = at + 2;
      at += 1 + reader.uint(2);
    }
  }
  return [headerEnd, ...starts.slice(0, 1), ...starts.slice(-1)];
}
