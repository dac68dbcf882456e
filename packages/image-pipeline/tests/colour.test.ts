import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { latin1 } from "../src/bytes.ts";
import { writeBox } from "../src/formats/heif/items.ts";
import { encodedParts, gridOf, words } from "./avif-fixtures.ts";
import { flat, GREEN, pngChunk, withChunks } from "./fixtures.ts";
import { pipeline, pixelsOf, run } from "./harness.ts";

const patch = (colour: number[]) => flat(16, 16, colour).removeAlpha();
const tagged = async (image, ...chunks) => withChunks(await image.png().toBuffer(), ...chunks);
const near = (colour: number[]) =>
  colour.map((level) => expect.toSatisfy((got) => Math.abs(got - level) <= 2));
/** In sRGB. */
const shown = async (file: Uint8Array, options = "f=png") =>
  (await pixelsOf(run(file, options).bytes)).at(8, 8).slice(0, 3);

const gamma = (value: number) => pngChunk("gAMA", words(value));
const P3 = pngChunk("cICP", [12, 13, 0, 1]);
const P3_PRIMARIES = pngChunk("cHRM", words(31270, 32900, 68000, 32000, 26500, 69000, 15000, 6000));
const ORANGE = [200, 100, 50];

it.each([
  ["a gamma of 1", patch([128, 128, 128]), [gamma(100_000)], [188, 188, 188]],
  [
    "a gamma of 1, in grey",
    patch([128, 128, 128]).toColourspace("b-w"),
    [gamma(100_000)],
    [188, 188, 188],
  ],
  ["the gamma that editors write for sRGB", patch([20, 20, 20]), [gamma(45_455)], [20, 20, 20]],
  ["sRGB, over its gamma", patch(ORANGE), [pngChunk("sRGB", [0]), gamma(100_000)], ORANGE],
  ["chromaticities", patch(ORANGE), [gamma(45_455), P3_PRIMARIES], [216, 93, 24]],
  ["H.273's codes, over its gamma", patch(ORANGE), [P3, gamma(100_000)], [215, 93, 31]],
])("applies a PNG's %s", async (_, image, chunks, colour) => {
  expect(await shown(await tagged(image, ...chunks))).toEqual(near(colour));
});

describe("HDR", () => {
  const [PQ, HLG] = [16, 18];
  const grey = (signal: number) => patch(Array(3).fill(Math.round(255 * signal)));
  const files = {
    PNG: (signal, curve) =>
      tagged(grey(signal).toColourspace("rgb16"), pngChunk("cICP", [9, curve, 0, 1])),
    async AVIF(signal, curve) {
      const codes = writeBox("colr", latin1("nclx"), [0, 9, 0, curve, 0, 6, 0x80]);
      return gridOf([(await encodedParts(grey(signal))).colour], 1, [16, 16], codes);
    },
  };

  // BT.2408 has an 18% grey card at 38% of both curves, or 26 nits, and white at 58% and 75%.
  it.each([
    ["PNG", PQ, 0.58],
    ["PNG", HLG, 0.75],
    ["AVIF", PQ, 0.58],
    ["AVIF", HLG, 0.75],
  ])(
    "in a %s with curve %i keeps its mid-tones, and has room above white",
    async (format, curve, white) => {
      const level = async (signal) => (await shown(await files[format](signal, curve)))[1];
      expect([await level(0), await level(0.38), await level(1)]).toEqual(near([0, 100, 255]));
      expect(await level(white)).toSatisfy((got) => got > 220 && got < 240);
    },
  );

  it("is left alone by Polish", async () => {
    expect(
      pipeline.polish(await files.PNG(0.5, PQ), { mode: "lossy", webp: true }),
    ).toBeUndefined();
  });
});

describe("Display P3", async () => {
  const vivid = await tagged(patch(GREEN), P3);

  it.each(["jpeg", "png", "webp", "avif"])(
    "keeps a green that sRGB lacks, as %s",
    async (format) => {
      const { bytes } = run(vivid, `f=${format},q=95,metadata=none`);
      expect((await sharp(bytes).metadata()).hasProfile).toBe(true);
      expect((await pixelsOf(sharp(bytes, { ignoreIcc: true }))).at(8, 8)).toEqual(near(GREEN));
    },
  );

  it("becomes sRGB in a GIF, and is never added to an sRGB picture", async () => {
    expect(await shown(await tagged(patch(ORANGE), P3), "f=gif")).toEqual(near([215, 93, 31]));
    const plain = await patch(ORANGE).withIccProfile("srgb").jpeg().toBuffer();
    expect((await sharp(run(plain, "w=8").bytes).metadata()).hasProfile).toBe(false);
  });

  it("leaves the colours of a border, a background and an overlay looking as they were given", async () => {
    const options =
      "w=16,h=20,fit=pad,background=c86432,border=(width=1,color=c86432),draw=((url=a,w=4))";
    const { at } = await pixelsOf(run(vivid, options, await patch(ORANGE).png().toBuffer()).bytes);
    expect([at(0, 0), at(8, 1), at(9, 11)]).toEqual(Array(3).fill(near([...ORANGE, 255])));
  });
});
