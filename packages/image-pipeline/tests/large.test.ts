/** Pictures as cameras and screens make them, too large for any step to hold whole. */

import sharp from "sharp";
import { expect, it } from "vitest";
import { flat, scene, WHITE } from "./fixtures.ts";
import { run, similarity } from "./harness.ts";

const small = await scene(300, 200).png().toBuffer();
const enlarged = () => sharp(small).resize(6000, 4000, { kernel: "nearest" });
const camera = await enlarged().withMetadata({ orientation: 6 }).jpeg().toBuffer();

it("turns, sharpens and frames 24 megapixels at their full size", async () => {
  const { bytes, ...result } = run(camera, "f=avif,sharpen=1,border=(width=20,color=white)");
  expect(result).toMatchObject({ contentType: "image/jpeg", width: 4040, height: 6040 });
  const margins = { top: 1, right: 1, bottom: 1, left: 1, background: "white" };
  const expected = sharp(small).rotate(90).extend(margins);
  expect(await similarity(sharp(bytes).resize(202, 302), expected)).toBeGreaterThan(35);
});

it.each([
  ["webp", 2560],
  ["png", 3840],
])("makes a %s of them that is %i pixels long", async (format, height) => {
  const { bytes, ...result } = run(camera, `f=${format},h=${height}`);
  expect(result).toMatchObject({ contentType: `image/${format}`, height, warnings: [] });
  const shrunk = sharp(bytes).resize(200, 300, { fit: "fill" });
  expect(await similarity(shrunk, sharp(small).rotate(90))).toBeGreaterThan(30);
});

it("writes a 4K screenshot as WebP, unless it uses its alpha channel", async () => {
  const screenshot = () => flat(3840, 2160, WHITE).png({ compressionLevel: 1 });
  expect(run(await screenshot().toBuffer(), "f=avif").contentType).toBe("image/webp");
  const margin = { bottom: 1, background: "transparent" };
  expect(run(await screenshot().extend(margin).toBuffer(), "f=avif").contentType).toBe("image/png");
});

it("leaves a WebP as it is, rather than make a JPEG of the same pixels", async () => {
  const file = await flat(4000, 3000, WHITE).removeAlpha().webp({ effort: 0 }).toBuffer();
  expect(run(file, "f=avif").contentType).toBe("image/webp");
  expect(run(file, "f=avif,flip=h").contentType).toBe("image/jpeg");
});
