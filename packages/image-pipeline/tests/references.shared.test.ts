/** Real files and the formats' own test sets: each agrees with a reference decoder, or is refused by name. */

import { globSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { sharedPath } from "@selvedge/testing";
import sharp from "sharp";
import { afterAll, describe, expect, it } from "vitest";
import { pipeline, pixelsOf, psnr, render, run, similarity } from "./harness.ts";
import { convertWith, referencesFor, startChromium } from "./references.ts";

const FOLDERS = [
  sharedPath("data/images"),
  sharedPath("data/image-formats"),
  ...(process.env.IMAGE_SETS?.split(":") ?? []),
];
const FILES = FOLDERS.flatMap((folder) =>
  globSync(`${folder}/**/*.{avif,avifs,bmp,gif,heic,heif,hif,jpg,jpeg,png,tif,tiff,webp}`),
);

/** The least PSNR in dB. `docs/images.md` says why these differ more. */
function tolerance(name: string): number {
  if (/hdr_|\.hif$/i.test(name)) return 18;
  return /cmyk|2c-8b-alpha|crop|lsel|422.alpha-limited/.test(name) ? 26 : 35;
}

const chromium = await startChromium();
afterAll(chromium.close);

it("finds the files", () => {
  expect(FILES.length).toBeGreaterThan(190);
});

it.for(FILES.map((path) => [basename(path), path]))("%s", async ([name, path], { skip }) => {
  skip(name.startsWith("extra_bits"), "sharp takes its unnamed samples for alpha");
  const file = readFileSync(path);
  const ours = await Promise.try(() => render(file, "w=512,anim=false")).catch((error) => {
    if (error.code !== 9520 || FOLDERS.slice(0, 2).some((folder) => path.startsWith(folder)))
      throw error;
    return skip(error.message);
  });
  let best: number | undefined;
  for (const decode of referencesFor(file, chromium)) {
    const resized = async () =>
      pixelsOf((await decode()).resize(ours.width, ours.height, { fit: "fill" }));
    const expected = await resized().catch(() => undefined);
    if (expected) best = Math.max(best ?? 0, psnr(ours, expected));
    if (best >= tolerance(name)) return;
  }
  if (best === undefined) skip("No reference decoder reads it");
  expect(best).toBeGreaterThanOrEqual(tolerance(name));
});

describe("what phones and editors write", () => {
  const read = (name: string) => readFileSync(sharedPath("data/image-formats", name));

  it.each(["avif", "webp"])("becomes %s at its full size", async (format) => {
    const file = read("phone-9mp.jpg");
    const { bytes, contentType } = run(file, `f=${format}`);
    const decoded = format === "avif" ? convertWith("avifdec", bytes) : sharp(bytes);
    expect(contentType).toBe(`image/${format}`);
    expect(await similarity(decoded, sharp(file).autoOrient())).toBeGreaterThan(34);
  });

  it("keeps its gain map through Polish", async () => {
    const file = read("gain-map.jpg");
    const { bytes } = pipeline.polish(file, { mode: "lossless", webp: true }) ?? { bytes: file };
    const [before, after] = await Promise.all([file, bytes].map((each) => sharp(each).metadata()));
    expect(await similarity(after.gainMap.image, before.gainMap.image)).toBe(Infinity);
  });
});
