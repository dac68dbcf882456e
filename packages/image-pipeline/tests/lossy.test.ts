/** Our AV1 and VP8 encoders, against the decoders of libheif with libaom, and of libwebp. */

import { seededRandom } from "@selvedge/testing";
import sharp from "sharp";
import { describe, expect, it } from "vitest";
import { Items } from "../src/formats/heif/items.ts";
import { stillPictures } from "../src/formats/heif/pictures.ts";
import { TARGET_SCORE } from "../src/index.ts";
import { noise, paint, peopleSample, scene } from "./fixtures.ts";
import { pixelsOf, run, similarity } from "./harness.ts";
import { plain, scoreOf } from "./score.ts";

/** Hard edges at every angle, in grey so that halved chroma loses nothing. */
const rings = (width: number, height: number) =>
  paint(width, height, (x, y) =>
    Array(3).fill(Math.sin(Math.hypot(x - 40, y - 30) / 3) > 0 ? 230 : 20),
  );

describe.each(["avif", "webp"])("%s", (format) => {
  // A prediction or transform that differed from the decoder's would drift far from the source.
  it("comes back at any size and quality", async () => {
    const random = seededRandom(5);
    for (let round = 0; round < 60; round++) {
      const [width, height] = [0, 0].map(() => 1 + Math.floor(200 * random() ** 2));
      const image = round % 2 ? rings(width, height) : noise(width, height).greyscale();
      const file = await image.png().toBuffer();
      const [quality, decibels] = [
        [99, 38],
        [85, 23],
        [1, 11],
      ][round % 3];
      const { bytes } = run(file, `f=${format},q=${quality}`);
      expect(await similarity(bytes, file), `${width}x${height} at ${quality}`).toBeGreaterThan(
        decibels,
      );
    }
  });

  it("stays true across a picture that is wider than one of AV1's tiles", async () => {
    const file = await rings(4200, 136).png().toBuffer();
    expect(await similarity(run(file, `f=${format},q=95`).bytes, file)).toBeGreaterThan(38);
  });

  it("keeps transparency, and leaves out an alpha channel that is not used", async () => {
    const file = await scene(203, 141, true).png().toBuffer();
    const [{ data }, original] = [
      await pixelsOf(run(file, `f=${format}`).bytes),
      await pixelsOf(file),
    ];
    const error = data.reduce(
      (most, value, at) =>
        at % 4 === 3 ? Math.max(most, Math.abs(value - original.data[at])) : most,
      0,
    );
    expect(error).toBeLessThanOrEqual(format === "webp" ? 0 : 4);
    const opaque = await scene().ensureAlpha().png().toBuffer();
    expect((await sharp(run(opaque, `f=${format}`).bytes).metadata()).hasAlpha).toBe(false);
  });
});

describe("quality=auto", async () => {
  const photos = [
    await plain(sharp(peopleSample(1)).resize(480)),
    await plain(sharp(peopleSample(6)).resize(1000)),
  ];
  const screenshot = await paint(320, 200, (x, y) =>
    y % 20 < 9 && (x * x + y) % 7 < 2 && x < 200 ? [220, 0, 0] : [250, 250, 250],
  )
    .png()
    .toBuffer();

  it.each(["avif", "webp", "jpeg"])(
    "brings calm and busy pictures near the target score as %s",
    async (format) => {
      for (const file of photos) {
        const score = await scoreOf(run(file, `f=${format},q=auto`).bytes, file);
        expect(Math.abs(score - TARGET_SCORE)).toBeLessThan(5);
      }
    },
  );

  it("keeps the full chroma of a screenshot, and not of a photograph", async () => {
    const sampling = async (file) => {
      const { properties } = stillPictures(new Items(run(file, "f=avif,q=auto").bytes));
      const isHalved = properties.find(({ type }) => type === "av1C").body[2] & 0x0c;
      return [
        isHalved ? "4:2:0" : "4:4:4",
        (await sharp(run(file, "f=jpeg,q=auto").bytes).metadata()).chromaSubsampling,
      ];
    };
    expect([await sampling(screenshot), await sampling(photos[0])]).toEqual([
      ["4:4:4", "4:4:4"],
      ["4:2:0", "4:2:0"],
    ]);
    expect(await similarity(run(screenshot, "f=webp,q=auto").bytes, screenshot)).toBe(Infinity);
  });

  it("keeps it in a PNG where lossless WebP would not fit in memory", () => {
    expect(
      run(screenshot, "w=1920,h=1080,fit=pad,f=webp,q=auto,draw=((url=a,repeat=true))", screenshot),
    ).toMatchObject({
      contentType: "image/png",
      warnings: ["The image is too large for WebP"],
    });
  });

  it("leaves a PNG exact, and takes pictures of any shape", async () => {
    expect(await similarity(run(screenshot, "q=auto").bytes, screenshot)).toBe(Infinity);
    for (const [width, height] of [
      [1, 1],
      [9, 30_000],
      [16_000, 17],
    ]) {
      expect(run(screenshot, `w=${width},h=${height},fit=squeeze,f=avif,q=auto`)).toMatchObject({
        width,
        height,
        contentType: "image/avif",
      });
    }
  });
});
