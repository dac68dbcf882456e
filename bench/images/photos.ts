import { existsSync, readFileSync } from "node:fs";
import { sharedPath } from "@selvedge/testing";
import sharp from "sharp";
import { scene } from "../../packages/image-pipeline/tests/fixtures.ts";

const FOLDER = sharedPath("data/images/photos");

/** Two JPEGs of 12 megapixels. Without the real photographs, a generated picture stands in. */
export async function loadPhotos() {
  if (existsSync(FOLDER)) {
    return {
      kind: "photograph",
      baseline: readFileSync(`${FOLDER}/nuthatch-12mp-baseline.jpg`),
      progressive: readFileSync(`${FOLDER}/sunset-12mp-progressive.jpg`),
    };
  }
  const baseline = await scene(4000, 3000).jpeg({ quality: 90 }).toBuffer();
  const progressive = await sharp(baseline).jpeg({ quality: 85, progressive: true }).toBuffer();
  return { kind: "generated picture", baseline, progressive };
}
