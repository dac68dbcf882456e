/** Pictures as cameras and screens make them, too large for any step to hold whole. */

import sharp from "sharp";
import { expect, it } from "vitest";
import { ImagePipeline } from "../src/index.ts";
import { flat, scene, WHITE } from "./fixtures.ts";
import { modules, run, similarity } from "./harness.ts";

const small = await scene(300, 200).png().toBuffer();
const enlarged = () => sharp(small).resize(6000, 4000, { kernel: "nearest" });
const camera = await enlarged().withMetadata({ orientation: 6 }).jpeg().toBuffer();

it("turns, sharpens and frames 24 megapixels at their full size", async () => {
  const { bytes, ...result } = run(camera, "sharpen=1,border=(width=20,color=white)");
  expect(result).toMatchObject({ contentType: "image/jpeg", width: 4040, height: 6040 });
  const margins = { top: 1, right: 1, bottom: 1, left: 1, background: "white" };
  const expected = sharp(small).rotate(90).extend(margins);
  expect(await similarity(sharp(bytes).resize(202, 302), expected)).toBeGreaterThan(35);
});

it.each([
  ["webp", 6000],
  ["avif", 6000],
  ["png", 3840],
])("makes a %s of them that is %i pixels long", async (format, height) => {
  const fresh = new ImagePipeline(modules);
  const { bytes, ...result } = fresh.transform(camera, { height, formats: [format] });
  expect(result).toMatchObject({ contentType: `image/${format}`, height, warnings: [] });
  expect(fresh.peakMemory).toBeLessThan(64e6);
  const shrunk = sharp(bytes).resize(200, 300, { fit: "fill" });
  expect(await similarity(shrunk, sharp(small).rotate(90))).toBeGreaterThan(30);
});

it("leaves a WebP as it is, rather than make a JPEG of the same pixels", async () => {
  const file = await flat(2000, 1500, WHITE).removeAlpha().webp({ effort: 0 }).toBuffer();
  expect(run(file, "f=webp,q=100").contentType).toBe("image/webp");
  expect(run(file, "f=webp,q=100,flip=h").contentType).toBe("image/jpeg");
});
