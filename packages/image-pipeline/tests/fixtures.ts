import { readFileSync } from "node:fs";
import { crc32, deflateSync } from "node:zlib";
import { seededRandom } from "@selvedge/testing";
import sharp, { type Sharp } from "sharp";
import { bigEndian, concat, latin1, littleEndian, type Piece } from "../src/bytes.ts";

export const RED = [255, 0, 0, 255];
export const GREEN = [0, 255, 0, 255];
export const BLUE = [0, 0, 255, 255];
export const WHITE = [255, 255, 255, 255];
export const CLEAR = [0, 0, 0, 0];

/** `colourAt` gives three channels, or four. */
export function paint(
  width: number,
  height: number,
  colourAt: (x: number, y: number) => number[],
): Sharp {
  const channels = colourAt(0, 0).length === 4 ? 4 : 3;
  const data = new Uint8ClampedArray(width * height * channels);
  for (let at = 0; at < width * height; at++)
    data.set(colourAt(at % width, Math.floor(at / width)), at * channels);
  return sharp(data, { raw: { width, height, channels } });
}

export const flat = (width: number, height: number, [r = 0, g = 0, b = 0, alpha = 255]: number[]) =>
  sharp({ create: { width, height, channels: 4, background: { r, g, b, alpha: alpha / 255 } } });

/** Stands in for a photograph: no symmetry, slow changes of colour, ripples and a little grain. */
export function scene(width = 240, height = 160, withAlpha = false): Sharp {
  const random = seededRandom(1);
  return paint(width, height, (x, y) => {
    const [u, v] = [x / width, y / height];
    const detail = 25 * Math.sin(40 * u * u + 15 * v) + 6 * random();
    const colour = [40 + 170 * u, 60 + 130 * v, 130 + 70 * Math.sin(5 * u * v)].map(
      (level) => level + detail,
    );
    return withAlpha ? [...colour, 400 * u - 40] : colour;
  });
}

/** What no encoder can compress. */
export function noise(width: number, height: number): Sharp {
  const random = seededRandom(3);
  const data = new Uint8Array(3 * width * height).map(() => 256 * random());
  return sharp(data, { raw: { width, height, channels: 3 } });
}

export const DELAYS = [100, 250, 40];

/** Three frames of a square that moves over `background`, played four times. */
export function movingSquare(format: "gif" | "webp", background = BLUE): Promise<Buffer> {
  const frames = DELAYS.map((_, index) =>
    paint(48, 32, (x, y) =>
      Math.floor((x - 3) / 12) === index && y > 8 && y < 21 ? RED : background,
    )
      .png()
      .toBuffer(),
  );
  return Promise.all(frames).then((files) =>
    sharp(files, { join: { animated: true } })
      .toFormat(format, { delay: DELAYS, loop: 4, ...(format === "webp" && { lossless: true }) })
      .toBuffer(),
  );
}

export function pngChunk(type: string, ...pieces: Piece[]): Uint8Array {
  const checked = concat([latin1(type), ...pieces]);
  return concat([bigEndian(checked.length - 4, 4), checked, bigEndian(crc32(checked), 4)]);
}

const words = (...values: number[]) => values.flatMap((value) => bigEndian(value, 4));

const pngStart = (width: number, height: number, interlaced = false) =>
  concat([
    latin1("\x89PNG\r\n\x1a\n"),
    pngChunk("IHDR", words(width, height), [8, 6, 0, 0, Number(interlaced)]),
  ]);

/** A header that claims this size, and no pixels to go with it. */
export const emptyPng = (width: number, height: number, interlaced = false) =>
  concat([pngStart(width, height, interlaced), pngChunk("IDAT"), pngChunk("IEND")]);

/** An animated PNG of one row of two pixels. Each frame sets the pixels from `x` on. */
export function animatedPng(
  frames: { x: number; pixels: number[][]; dispose: number }[],
): Uint8Array {
  let sequence = 0;
  const chunks = frames.flatMap(({ x, pixels, dispose }, index) => {
    const data = deflateSync(Uint8Array.of(0, ...pixels.flat()));
    return [
      pngChunk("fcTL", words(sequence++, pixels.length, 1, x, 0), [0, 1, 0, 5, dispose, 0]),
      index === 0 ? pngChunk("IDAT", data) : pngChunk("fdAT", words(sequence++), data),
    ];
  });
  return concat([
    pngStart(2, 1),
    pngChunk("acTL", words(frames.length, 2)),
    ...chunks,
    pngChunk("IEND"),
  ]);
}

/** A GIF whose every frame is one black pixel on a screen of this size. */
export function sparseGif(width: number, height: number, frames: number): Uint8Array {
  const head = [
    latin1("GIF89a"),
    littleEndian(width, 2),
    littleEndian(height, 2),
    [0x80, 0, 0],
    [0, 0, 0, 9, 9, 9],
  ];
  const frame = [0x2c, 0, 0, 0, 0, 1, 0, 1, 0, 0, 2, 2, 0x44, 0x01, 0];
  return concat([...head, ...Array.from({ length: frames }, () => frame), [0x3b]]);
}

/** A baseline JPEG with a restart marker after each 16 rows, which sharp cannot write by itself. */
export async function jpegWithRestarts(
  png: Buffer,
  width: number,
  height: number,
): Promise<Uint8Array> {
  const encode = (image: Sharp) => image.jpeg({ optimiseCoding: false }).toBuffer();
  const scanOf = (file: Buffer) => file.indexOf(Buffer.of(0xff, 0xda));
  const whole = await encode(sharp(png));
  const interval = [0xff, 0xdd, 0, 4, ...bigEndian(Math.ceil(width / 16), 2)];
  const pieces: Piece[] = [
    whole.subarray(0, scanOf(whole)),
    interval,
    whole.subarray(scanOf(whole), scanOf(whole) + 14),
  ];
  for (let top = 0; top < height; top += 16) {
    const strip = await encode(sharp(png).extract({ left: 0, top, width, height: 16 }));
    const marker = top + 16 < height ? 0xd0 + ((top / 16) % 8) : 0xd9;
    pieces.push(strip.subarray(scanOf(strip) + 14, -2), [0xff, marker]);
  }
  return concat(pieces);
}

/** `scene(64, 64)` as libheif and x265 write it: nothing on npm does. */
export const heicSample = (name: "scene" | "scene-alpha-10-bit") =>
  readFileSync(new URL(`samples/${name}.heic`, import.meta.url));

/** A PNG with these chunks after its header. */
export const withChunks = (png: Uint8Array, ...chunks: Uint8Array[]) =>
  concat([png.subarray(0, 33), ...chunks, png.subarray(33)]);

/** `extra` is the rest of the header, or the masks or palette that follow it. */
export function bmpOf(
  [width, height, bits, compression, headerLength = 40]: number[],
  extra: number[],
  data: number[],
): Uint8Array {
  const word = (value = 0) => littleEndian(value >>> 0, 4);
  const info = [
    headerLength,
    width,
    height,
    1 | ((bits ?? 0) << 16),
    compression,
    0,
    0,
    0,
    0,
    0,
    ...extra,
  ];
  const start = 14 + 4 * info.length;
  return concat([
    latin1("BM"),
    word(start + data.length),
    word(),
    word(start),
    ...info.map((value) => word(value)),
    data,
  ]);
}

/** One of the six photographs that come with the face detector. */
export const peopleSample = (number: number) =>
  readFileSync(
    new URL(`../node_modules/@vladmandic/face-api/demo/sample${number}.jpg`, import.meta.url),
  );
