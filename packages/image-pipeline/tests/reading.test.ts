/** What sharp cannot be the reference for: HEIC, BMP, and files that are a little broken. */

import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { concat } from "../src/bytes.ts";
import { Items, writeBox } from "../src/formats/heif/items.ts";
import { stillPictures } from "../src/formats/heif/pictures.ts";
import { join, split } from "../src/formats/jpeg-segments.ts";
import { ImagePipeline } from "../src/index.ts";
import { gridOf } from "./avif-fixtures.ts";
import { BLUE, bmpOf, CLEAR, GREEN, heicSample, RED, scene, WHITE } from "./fixtures.ts";
import { modules, pipeline, pixelsOf, psnr, render, run, similarity } from "./harness.ts";

describe("HEIC", () => {
  const { colour } = stillPictures(new Items(heicSample("scene")));

  it.each([
    ["scene", false],
    ["scene-alpha-10-bit", true],
  ])("%s is the picture that it was made from", async (name, alpha) => {
    expect(
      await similarity(run(heicSample(name), "f=png").bytes, scene(64, 64, alpha)),
    ).toBeGreaterThan(36);
  });

  it("is put together from a grid, and turned", async () => {
    const tile = run(gridOf([colour], 1, [64, 64]), "f=png").bytes;
    const joined = await sharp(Array(6).fill(tile), { join: { across: 3 } })
      .png()
      .toBuffer();
    const expected = sharp(joined)
      .extract({ left: 0, top: 0, width: 150, height: 100 })
      .rotate(270);
    const file = gridOf(Array(6).fill(colour), 3, [150, 100], writeBox("irot", [1]));
    expect(await similarity(run(file, "f=png").bytes, expected)).toBe(Infinity);
  });

  it("is held one row of tiles at a time", () => {
    const fresh = new ImagePipeline(modules);
    fresh.transform(gridOf(Array(48 * 48).fill(colour), 48, [3072, 3072]), { width: 100 });
    expect(fresh.peakMemory).toBeLessThan(8e6);
  });
});

it.each([
  [
    "24 bits, from the bottom up",
    bmpOf([1, 2, 24, 0], [], [255, 0, 0, 0, 0, 0, 255, 0]),
    [RED, BLUE],
  ],
  [
    "24 bits, from the top down",
    bmpOf([1, -2, 24, 0], [], [255, 0, 0, 0, 0, 0, 255, 0]),
    [BLUE, RED],
  ],
  ["a palette", bmpOf([2, 1, 1, 0], [0xff00, 0xffffff], [0x80, 0, 0, 0]), [WHITE, GREEN]],
  ["5-6-5 masks", bmpOf([2, 1, 16, 3], [0xf800, 0x7e0, 0x1f], [0xe0, 7, 0x1f, 0]), [GREEN, BLUE]],
  [
    "alpha",
    bmpOf([2, 1, 32, 3, 56], [0xff, 0xff00, 0xff0000, 0xff000000], [255, 0, 0, 255, 0, 0, 0, 0]),
    [RED, CLEAR],
  ],
  [
    "unused alpha",
    bmpOf([1, 1, 32, 3, 56], [0xff, 0xff00, 0xff0000, 0xff000000], [255, 0, 0, 0]),
    [RED],
  ],
  [
    "runs",
    bmpOf([5, 1, 8, 1], [0xff, 0xff00], [2, 1, 0, 3, 0, 1, 0, 0, 0, 1]),
    [GREEN, GREEN, BLUE, GREEN, BLUE],
  ],
])("reads a BMP with %s", async (_, file, pixels) => {
  expect([...(await render(file, "q=100")).data]).toEqual(pixels.flat());
});

describe("a JPEG that browsers show", async () => {
  const baseline = await scene().jpeg({ optimiseCoding: false }).toBuffer();
  const progressive = await scene().jpeg({ progressive: true }).toBuffer();
  const { segments, scans } = split(baseline);
  const tablesAt = baseline.indexOf(Buffer.of(0xff, 0xc4));

  it.each([
    [
      "Huffman tables left out",
      baseline,
      join(
        segments.filter(({ kind }) => kind !== 0xc4),
        scans,
      ),
    ],
    [
      "stray bytes",
      baseline,
      concat([baseline.subarray(0, tablesAt), [1, 0xff, 0, 2, 0xff], baseline.subarray(tablesAt)]),
    ],
    ["no end marker", progressive, progressive.subarray(0, -2)],
  ])("is the same picture with %s", async (_, whole, file) => {
    expect(await similarity(run(file, "f=png").bytes, run(whole, "f=png").bytes)).toBe(Infinity);
  });

  it.each([baseline, progressive])("is shown as far as a short scan goes (%#)", async (whole) => {
    const file = concat([whole.subarray(0, -900), [0xff, 0xd9]]);
    const expected = await pixelsOf(sharp(file, { failOn: "none" }));
    expect(psnr(await render(file, "q=100"), expected)).toBeGreaterThan(38);
    expect(pipeline.polish(file, { mode: "lossless", webp: false })).toBeUndefined();
  });

  it("is still cut off if it ends between two scans", () => {
    const file = progressive.subarray(0, progressive.lastIndexOf(Buffer.of(0xff, 0xc4)));
    expect(() => run(file, "w=9")).toThrow("cut off");
  });
});
