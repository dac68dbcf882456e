import type { Size } from "@selvedge/image-url";
import {
  after,
  checkResultLength,
  concat,
  corrupt,
  latin1,
  littleEndian,
  type Piece,
  Reader,
} from "../bytes.ts";
import type { Picture } from "../engine/core.ts";
import type { Engines } from "../engine/engines.ts";
import { areaOf, boundsOf, type Rect } from "../geometry/orientation.ts";
import { addPart, type Encoding, type Format, type Writer } from "./format.ts";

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

interface WebpFrame {
  /** A still WebP, which replaces the pixels of `area`. */
  file: Uint8Array;
  /** At even coordinates. */
  area: Rect;
  delay: number;
}

function joinWebpFrames(size: Size, frames: WebpFrame[], plays: number): Uint8Array {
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

function writeStill(engines: Engines, picture: Picture, { quality }: Encoding): Uint8Array {
  return engines.encode("webpEncoder", picture, quality);
}

const toEvenCorner = ({ x, y, width, height }: Rect): Rect => ({
  x: x - (x % 2),
  y: y - (y % 2),
  width: width + (x % 2),
  height: height + (y % 2),
});

const writer: Writer = {
  maxSide: 16_383,
  carriesP3: true,
  memory({ quality, translucent }, size, animated) {
    const area = areaOf(size);
    const cost =
      quality === 100 ? 54 : translucent ? 32 : area >= 5e6 ? 11 : quality > 92 ? 18 : 13;
    return {
      core: animated ? 4 * area : 0,
      webpEncoder: Math.max(2 ** 24, 2 ** 21 + cost * area),
      buffers: (quality === 100 ? 1 : 0.15) * area,
    };
  },
  still: writeStill,

  /** Each frame after the first holds only the rectangle that changed. */
  animation(engines, nextFrame, { delays, plays }, encoding) {
    const core = engines.get("core");
    let shown = nextFrame();
    let length = 0;
    const frames = delays.map((delay, index): WebpFrame => {
      let area = boundsOf(shown);
      if (index > 0) {
        const earlier = shown;
        shown = nextFrame();
        area = toEvenCorner(
          core.rectFrom(() => core.call("find_changes", shown.handle, earlier.handle)),
        );
        core.call("release", earlier.handle);
      }
      const handle = core.call("crop", shown.handle, area.x, area.y, area.width, area.height);
      const file = writeStill(engines, { ...area, handle }, encoding);
      length += file.length;
      checkResultLength(length);
      return { file, area, delay };
    });
    return joinWebpFrames(shown, frames, plays);
  },
};

export const webp: Format = {
  name: "WebP",
  mediaType: "image/webp",
  signature: /^RIFF.{4}WEBP/s,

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
      profile: find("ICCP"),
      decoder: {
        open: "open_webp",
        memory: width * height * bytesPerPixel + (isLossless ? 0 : file.length),
      },
    };
  },

  withMetadata(file, { exif, xmp, profile }) {
    const chunks = split(file);
    const kept = chunks.filter(({ type }) => !["VP8X", "EXIF", "XMP "].includes(type));
    const chunk = (type: string, body?: Uint8Array) => (body ? [{ type, body }] : []);
    return join(readCanvas(chunks), [
      ...chunk("ICCP", profile),
      ...kept,
      ...chunk("EXIF", exif),
      ...chunk("XMP ", xmp),
    ]);
  },

  writers: { webp: writer },
};
