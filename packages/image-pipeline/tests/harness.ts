import { parseOptions } from "@selvedge/image-url";
import sharp, { type Sharp } from "sharp";
import { ImagePipeline } from "../src/index.ts";
import { loadModules } from "../src/node.ts";

export const modules = loadModules();
export const pipeline = new ImagePipeline(modules);

export const run = (file: Uint8Array, options: string, ...overlays: Uint8Array[]) =>
  pipeline.transform(file, parseOptions(options).transform, overlays);

export interface Pixels {
  width: number;
  height: number;
  /** sRGB with alpha. */
  data: Uint8Array;
  at(x: number, y: number): number[];
}

/** Decodes with sharp, the independent reference of these tests. */
export async function pixelsOf(image: Uint8Array | Sharp): Promise<Pixels> {
  const reader = image instanceof Uint8Array ? sharp(image, { animated: true }) : image;
  const { data, info } = await reader
    .toColourspace("srgb")
    .ensureAlpha()
    .raw({ depth: "uchar" })
    .toBuffer({ resolveWithObject: true });
  const { width, height } = info;
  const at = (x: number, y: number) => [
    ...data.subarray(4 * (y * width + x), 4 * (y * width + x + 1)),
  ];
  return { width, height, data, at };
}

/** The pixels of a result, kept exact by asking for PNG. */
export const render = (file: Uint8Array, options: string, ...overlays: Uint8Array[]) =>
  pixelsOf(run(file, `${options},format=png`, ...overlays).bytes);

/** Peak signal to noise ratio in dB, with both pictures on mid-grey; Infinity if they are equal. */
export function psnr(first: Pixels, second: Pixels): number {
  const [sizeA, sizeB] = [first, second].map(({ width, height }) => `${width}x${height}`);
  if (sizeA !== sizeB) throw new Error(`The sizes differ: ${sizeA} and ${sizeB}`);
  const shown = ({ data }: Pixels, at: number) =>
    (((data[at] ?? 0) - 128) * (data[at | 3] ?? 0)) / 255;
  let error = 0;
  for (let at = 0; at < first.data.length; at++) {
    if (at % 4 < 3) error += (shown(first, at) - shown(second, at)) ** 2;
  }
  return 10 * Math.log10((255 ** 2 * 3 * first.width * first.height) / error);
}

export const similarity = async (first: Uint8Array | Sharp, second: Uint8Array | Sharp) =>
  psnr(await pixelsOf(first), await pixelsOf(second));
