import type { Size } from "@selvedge/image-url";
import { after, concat, corrupt, latin1, littleEndian, type Piece, Reader } from "../bytes.ts";
import type { Rect } from "../geometry/orientation.ts";
import { addPart, type Container } from "./container.ts";

const FLAGS = { ANIM: 0x02, "XMP ": 0x04, EXIF: 0x08, ICCP: 0x20 };
const ALPHA_FLAG = 0x10;
const REPLACE_PIXELS = 0x02;
const FRAME_CHUNKS = ["ALPH", "VP8 ", "VP8L"];

interface Chunk {
  type: string;
  body: Uint8Array;
}

interface Canvas extends Size {
  alpha: boolean;
}

function readChunks(bytes: Uint8Array): Chunk[] {
  const reader = new Reader(bytes, "little");
  const chunks: Chunk[] = [];
  while (reader.remaining >= 8) {
    const [type, body] = [reader.tag(), reader.take(reader.uint(4))];
    addPart(chunks, { type, body });
    reader.offset += body.length % 2;
  }
  return chunks;
}

function split(file: Uint8Array): Chunk[] {
  const reader = new Reader(file, "little", 4);
  return readChunks(reader.take(reader.uint(4)).subarray(4));
}

const writeChunks = (chunks: Chunk[]): Piece[] =>
  chunks.flatMap(({ type, body }) => [
    latin1(type),
    littleEndian(body.length, 4),
    body,
    body.length % 2 ? [0] : [],
  ]);

const writeSize = ({ width, height }: Size) => [
  littleEndian(width - 1, 3),
  littleEndian(height - 1, 3),
];

/** An extended file, whose first chunk announces what the others are. */
function join(canvas: Canvas, chunks: Chunk[]): Uint8Array {
  const flags = Object.entries(FLAGS)
    .filter(([flagged]) => chunks.some(({ type }) => type === flagged))
    .reduce((all, [, flag]) => all | flag, canvas.alpha ? ALPHA_FLAG : 0);
  const features = { type: "VP8X", body: concat([littleEndian(flags, 4), ...writeSize(canvas)]) };
  const pieces = [latin1("WEBP"), ...writeChunks([features, ...chunks])];
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  return concat([latin1("RIFF"), littleEndian(length, 4), ...pieces]);
}

function readCanvas([first]: Chunk[]): Canvas {
  const fields = new Reader(first?.body ?? new Uint8Array(), "little");
  switch (first?.type) {
    case "VP8X": {
      const alpha = (fields.uint(4) & ALPHA_FLAG) !== 0;
      return { alpha, width: fields.uint(3) + 1, height: fields.uint(3) + 1 };
    }
    case "VP8L": {
      const bits = fields.skip(1).uint(4);
      return {
        width: (bits & 0x3fff) + 1,
        height: ((bits >> 14) & 0x3fff) + 1,
        alpha: ((bits >> 28) & 1) === 1,
      };
    }
    case "VP8 ":
      return {
        width: fields.skip(6).uint(2) & 0x3fff,
        height: fields.uint(2) & 0x3fff,
        alpha: false,
      };
    default:
      throw corrupt("there is no header chunk");
  }
}

export const webp: Container = {
  readHeader(file) {
    const chunks = split(file);
    const { width, height, alpha } = readCanvas(chunks);
    const find = (wanted: string) => chunks.find(({ type }) => type === wanted)?.body;
    const [control, exif] = [find("ANIM"), find("EXIF")];
    const delays = chunks
      .filter(({ type }) => type === "ANMF")
      .map(({ body }) => new Reader(body, "little", 12).uint(3));
    // A lossy, opaque picture stays as planes. Otherwise the decoder has the pixels, and beside
    // them planes, or pixels of its own, or those and a canvas.
    const isLossless = find("VP8L") !== undefined;
    const bytesPerPixel = control ? 19 : isLossless ? (alpha ? 5 : 9) : alpha ? 11 : 2;
    return {
      width,
      height,
      alpha,
      animation: control && { delays, plays: new Reader(control, "little", 4).uint(2) },
      exif: exif && (after(exif, "Exif\0\0") ?? exif),
      xmp: find("XMP "),
      decoderMemory: width * height * bytesPerPixel + (isLossless ? 0 : file.length),
    };
  },

  withMetadata(file, { exif, xmp }) {
    const chunks = split(file);
    const kept = chunks.filter(({ type }) => !["VP8X", "EXIF", "XMP "].includes(type));
    const added = [exif && { type: "EXIF", body: exif }, xmp && { type: "XMP ", body: xmp }];
    return join(readCanvas(chunks), [...kept, ...added.filter((chunk) => chunk !== undefined)]);
  },
};

export interface WebpFrame {
  /** A still WebP, which replaces the pixels of `area`. */
  file: Uint8Array;
  /** At even coordinates. */
  area: Rect;
  delay: number;
}

export function joinWebpFrames(size: Size, frames: WebpFrame[], plays: number): Uint8Array {
  let alpha = false;
  const chunks = frames.map(({ file, area, delay }) => {
    const still = split(file);
    alpha ||= readCanvas(still).alpha;
    const body = concat([
      littleEndian(area.x / 2, 3),
      littleEndian(area.y / 2, 3),
      ...writeSize(area),
      littleEndian(Math.min(delay, 2 ** 24 - 1), 3),
      [REPLACE_PIXELS],
      ...writeChunks(still.filter(({ type }) => FRAME_CHUNKS.includes(type))),
    ]);
    return { type: "ANMF", body };
  });
  const transparent = [0, 0, 0, 0];
  const control = concat([transparent, littleEndian(Math.min(plays, 0xffff), 2)]);
  return join({ ...size, alpha }, [{ type: "ANIM", body: control }, ...chunks]);
}
