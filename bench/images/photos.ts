import { existsSync, globSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { sharedPath } from "@selvedge/testing";
import sharp from "sharp";
import { peopleSample } from "../../packages/image-pipeline/tests/fixtures.ts";

export const HEIC = sharedPath("data/image-formats/iphone-12mp.heic");

const CAMERA_FILES = [
  "images/photos/nuthatch-12mp-baseline.jpg",
  "images/photos/sunset-12mp-progressive.jpg",
  "images/photos/landscape-2mp.jpg",
  "image-formats/phone-8mp.jpg",
  "image-formats/phone-9mp.jpg",
].map((name) => sharedPath("data", name));

/** Both contenders shrink this size without moving it by part of a pixel, which would spoil a score. */
const [WIDTH, HEIGHT] = [4000, 3000];

/** JPEGs of 12 megapixels. Those of another size are made so. */
export async function loadPhotos(folder?: string): Promise<Buffer[]> {
  const paths = folder ? globSync(`${folder}/*.{jpg,jpeg}`) : CAMERA_FILES.filter(existsSync);
  const files = await Promise.all(paths.map((path) => readFile(path)));
  const photos: Buffer[] = [];
  for (const file of folder ? files : [...files, ...[1, 2, 3, 4, 5, 6].map(peopleSample)]) {
    const { width, height, orientation = 1, isProgressive } = await sharp(file).metadata();
    const remade = sharp(file)
      .resize(WIDTH, HEIGHT)
      .jpeg({ quality: 92, progressive: isProgressive });
    photos.push(
      width === WIDTH && height === HEIGHT && orientation === 1 ? file : await remade.toBuffer(),
    );
  }
  return photos;
}
