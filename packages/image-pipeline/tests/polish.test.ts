import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { findGainMap } from "../src/formats/jpeg-gain-map.ts";
import { split } from "../src/formats/jpeg-segments.ts";
import { DELAYS, movingSquare, scene } from "./fixtures.ts";
import { gainMapJpeg } from "./gain-map-fixtures.ts";
import { pipeline, similarity } from "./harness.ts";

const LOSSLESS = { mode: "lossless", webp: false } as const;
const LOSSY = { mode: "lossy", webp: false } as const;

function polished(file: Uint8Array, options: Parameters<typeof pipeline.polish>[1]) {
  const result = pipeline.polish(file, options);
  if (!result) throw new Error("The file was left as it is");
  expect(result.bytes.length).toBeLessThan(file.length);
  return result;
}

describe("lossless Polish", () => {
  it("recodes a JPEG with the same pixels, orientation and profile, and no GPS", async () => {
    const file = await scene(243, 157)
      .withMetadata({ orientation: 6 })
      .withExifMerge({ IFD3: { GPSMapDatum: "Secret cove" } })
      .withIccProfile("p3")
      .jpeg({ optimiseCoding: false })
      .toBuffer();
    const { bytes, scanOffsets } = polished(file, LOSSLESS);
    expect(await sharp(bytes).metadata()).toMatchObject({
      orientation: 6,
      hasProfile: true,
      isProgressive: true,
    });
    expect(await similarity(bytes, file)).toBe(Infinity);
    expect(Buffer.from(bytes).includes("Secret cove")).toBe(false);
    expect(scanOffsets).toHaveLength(3);
  });

  it("recodes a PNG in its own colour space, and not as WebP, which would lose that", async () => {
    const file = await scene().withIccProfile("p3").png({ compressionLevel: 1 }).toBuffer();
    const { bytes } = polished(file, { ...LOSSLESS, webp: true });
    expect(await sharp(bytes).metadata()).toMatchObject({ format: "png", hasProfile: true });
    expect(await similarity(bytes, file)).toBe(Infinity);
  });

  it("turns a PNG or an animated GIF into WebP where that is allowed", async () => {
    for (const file of [await scene(240, 160, true).png().toBuffer(), await movingSquare("gif")]) {
      const { bytes, contentType } = polished(file, { ...LOSSLESS, webp: true });
      expect([contentType, await similarity(bytes, file)]).toEqual(["image/webp", Infinity]);
      expect([undefined, DELAYS]).toContainEqual((await sharp(bytes).metadata()).delay);
    }
  });

  it("leaves alone what it cannot improve", async () => {
    const once = polished(await scene().jpeg({ optimiseCoding: false }).toBuffer(), LOSSLESS).bytes;
    const images = [
      scene().toColourspace("rgb16").png({ compressionLevel: 0 }),
      scene().toColourspace("cmyk").jpeg(),
      scene().webp(),
    ];
    for (const file of [once, ...(await Promise.all(images.map((image) => image.toBuffer())))]) {
      expect(pipeline.polish(file, LOSSLESS)).toBeUndefined();
    }
  });
});

describe("lossy Polish", () => {
  it("encodes a JPEG of needless quality again", async () => {
    const file = await scene().jpeg({ quality: 100 }).toBuffer();
    const [jpeg, webp] = [polished(file, LOSSY), polished(file, { ...LOSSY, webp: true })];
    expect([jpeg.contentType, webp.contentType]).toEqual(["image/jpeg", "image/webp"]);
    expect(jpeg.bytes.length).toBeLessThan(file.length / 2);
    expect(await similarity(webp.bytes, file)).toBeGreaterThan(38);
  });

  it("loses nothing where that would save little", async () => {
    const file = await scene().jpeg({ quality: 70, optimiseCoding: false }).toBuffer();
    expect(await similarity(polished(file, LOSSY).bytes, file)).toBe(Infinity);
  });
});

describe.each([LOSSLESS, { ...LOSSY, webp: true }])("a gain map, with %o", (options) => {
  it("stays in an Ultra HDR file, where libultrahdr finds it", async () => {
    const file = await gainMapJpeg("Ultra HDR");
    const { bytes } = polished(file, options);
    const [before, after] = await Promise.all([file, bytes].map((each) => sharp(each).metadata()));
    expect(await similarity(after.gainMap.image, before.gainMap.image)).toBe(Infinity);
    expect(await similarity(bytes, file)).toBe(Infinity);
  });

  it("stays in an iPhone's file with its headroom, while the rest of EXIF goes", async () => {
    const file = await gainMapJpeg("Apple");
    const bytes = Buffer.from(polished(file, options).bytes);
    const mapOf = (each) => [...findGainMap(each, split(each).segments)];
    expect(mapOf(bytes)).toEqual(mapOf(file));
    expect(["Headroom", "Secret"].map((text) => bytes.includes(text))).toEqual([true, false]);
  });
});
