import type { Size } from "@selvedge/image-url";
import { concat, corrupt, latin1, littleEndian, type Piece, Reader } from "../bytes.ts";
import { addPart } from "./format.ts";

const FLAGS = { ANIM: 0x02, "XMP ": 0x04, EXIF: 0x08, ICCP: 0x20 };
const ALPHA_FLAG = 0x10;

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

export function split(file: Uint8Array): Chunk[] {
  const reader = new Reader(file, "little", 4);
  return readChunks(reader.take(reader.uint(4)).subarray(4));
}

export const writeChunks = (chunks: Chunk[]): Piece[] =>
  chunks.flatMap(({ type, body }) => [
    latin1(type),
    littleEndian(body.length, 4),
    body,
    body.length % 2 ? [0] : [],
  ]);

export const writeSize = ({ width, height }: Size) => [
  littleEndian(width - 1, 3),
  littleEndian(height - 1, 3),
];

export function writeFile(chunks: Chunk[]): Uint8Array {
  const pieces = [latin1("WEBP"), ...writeChunks(chunks)];
  const length = pieces.reduce((sum, piece) => sum + piece.length, 0);
  return concat([latin1("RIFF"), littleEndian(length, 4), ...pieces]);
}

/** An extended file, whose first chunk announces what the others are. */
export function join(canvas: Canvas, chunks: Chunk[]): Uint8Array {
  const flags = Object.entries(FLAGS)
    .filter(([flagged]) => chunks.some(({ type }) => type === flagged))
    .reduce((all, [, flag]) => all | flag, canvas.alpha ? ALPHA_FLAG : 0);
  const features = { type: "VP8X", body: concat([littleEndian(flags, 4), ...writeSize(canvas)]) };
  return writeFile([features, ...chunks]);
}

export function readCanvas([first]: Chunk[]): Canvas {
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
