import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { latin1 } from "../src/bytes.ts";
import { writeBox } from "../src/formats/heif/items.ts";
import { ImagePipeline, MAX_FRAMES } from "../src/index.ts";
import { animatedAvif, encodedParts, gridOf, words } from "./avif-fixtures.ts";
import { DELAYS, flat, RED, scene } from "./fixtures.ts";
import { modules, pixelsOf, psnr, render, run, similarity } from "./harness.ts";

const photo = await scene(192, 128).png().toBuffer();
const tiles = await Promise.all(
  [0, 1, 2, 3, 4, 5].map(async (index) => {
    const place = { left: 64 * (index % 3), top: 64 * Math.floor(index / 3) };
    return (await encodedParts(sharp(photo).extract({ ...place, width: 64, height: 64 }))).colour;
  }),
);

describe("a grid", () => {
  it.each([
    ["its tiles", []],
    ["a turn", [writeBox("irot", [1])]],
    ["a clean aperture", [writeBox("clap", words(100, 1, 60, 1, 10, 1, 2 ** 32 - 8, 1))]],
  ])("is put together as sharp does, with %s", async (_, extra) => {
    const file = gridOf(tiles, 3, [180, 120], ...extra);
    expect(psnr(await render(file, "q=100"), await pixelsOf(file))).toBeGreaterThan(50);
  });

  it("is refused if its tiles do not cover it", () => {
    expect(() => run(gridOf(tiles, 3, [193, 128]), "w=9")).toThrow("not of the size");
  });
});

it("converts the primaries that a file names instead of a profile", async () => {
  const withProfile = await sharp(photo).withIccProfile("p3").png().toBuffer();
  const { colour } = await encodedParts(sharp(withProfile, { ignoreIcc: true }));
  const described = (primaries: number) =>
    gridOf(
      [colour],
      1,
      [192, 128],
      writeBox("colr", latin1("nclx"), [0, primaries, 0, 13, 0, 6, 0x80]),
    );
  const [asP3, asSrgb] = [12, 1].map((primaries) => run(described(primaries), "f=png").bytes);
  expect(await similarity(asP3, photo)).toBeGreaterThan(40);
  expect(await similarity(asSrgb, photo)).toBeLessThan(35);
});

it("refuses a picture that depends on a property it does not know", () => {
  expect(() => run(gridOf(tiles, 3, [192, 128], writeBox("news")), "w=9")).toThrow("newer kind");
});

it("shrinks 12 megapixels in under 32 MB", async () => {
  const file = await flat(4032, 3024, RED)
    .removeAlpha()
    .avif({ effort: 0, chromaSubsampling: "4:2:0" })
    .toBuffer();
  const pipeline = new ImagePipeline(modules);
  const { bytes } = pipeline.transform(file, { width: 800 });
  expect(await similarity(bytes, flat(800, 600, RED))).toBeGreaterThan(45);
  expect(pipeline.peakMemory).toBeLessThan(32e6);
});

describe("an animation", () => {
  const frames = (withAlpha: boolean) => [
    scene(48, 32, withAlpha),
    scene(48, 32, withAlpha).flip(),
    scene(48, 32, withAlpha).flop(),
  ];

  it.each([
    [false, 4],
    [true, 0],
    [false, 1],
  ])("keeps its frames and delays, with alpha %s and %i plays", async (withAlpha, loop) => {
    const { bytes, warnings } = run(
      await animatedAvif(frames(withAlpha), DELAYS, loop),
      "f=webp,q=100",
    );
    expect({ ...(await sharp(bytes).metadata()), warnings }).toMatchObject({
      delay: DELAYS,
      loop,
      warnings: [],
    });
    for (const [page, frame] of frames(withAlpha).entries()) {
      const still = await frame.avif({ effort: 0, quality: 80 }).toBuffer();
      expect(await similarity(sharp(bytes, { page }), still)).toBeGreaterThan(50);
    }
  });

  it("gives its first frame when it is too long to transform", async () => {
    const count = MAX_FRAMES + 1;
    const file = await animatedAvif(
      Array(count).fill(flat(8, 8, RED).removeAlpha()),
      Array(count).fill(40),
      0,
    );
    expect(run(file, "w=4")).toMatchObject({
      contentType: "image/jpeg",
      width: 4,
      warnings: [expect.stringContaining("first frame")],
    });
  });
});
