import type { Size } from "@selvedge/image-url";
import { after, checkResultLength, concat, littleEndian, Reader } from "../bytes.ts";
import type { Picture } from "../engine/core.ts";
import type { Engines } from "../engine/engines.ts";
import { areaOf, boundsOf, type Rect } from "../geometry/orientation.ts";
import { densityAt, type Encoding, type Format, type Writer } from "./format.ts";

import { join, readCanvas, split, writeChunks, writeFile, writeSize } from "./webp-chunks.ts";

const REPLACE_PIXELS = 0x02;
const FRAME_CHUNKS = ["ALPH", "VP8 ", "VP8L"];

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
  if (quality === 100) return engines.encodeLosslessWebp(picture);
  const core = engines.get("core");
  const { colour, alpha } = core.streamsFrom(() =>
    core.call("encode_vp8", picture.handle, quality),
  );
  const frame = { type: "VP8 ", body: colour };
  return alpha
    ? join({ ...picture, alpha: true }, [{ type: "ALPH", body: alpha }, frame])
    : writeFile([frame]);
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
  loss: { guess: 80, exponent: 0.65, needsLosslessForChroma: true },
  memory({ quality, translucent }, size, animated) {
    const area = areaOf(size);
    const shown = animated ? 4 * area : 0;
    if (quality === 100)
      return { core: shown, webpEncoder: Math.max(2 ** 24, 2 ** 21 + 54 * area), buffers: area };
    // Levels wait in about five times the bytes that they are then coded in.
    const buffers = (translucent ? 1.1 : 0.8) * densityAt(quality) * area;
    return { core: shown + 256 * size.width + 0.1 * area + 6 * buffers, buffers };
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
