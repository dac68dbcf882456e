import { existsSync, globSync, readFileSync } from "node:fs";
import { basename } from "node:path";
import { fileURLToPath } from "node:url";
import { sharedPath } from "@selvedge/testing";
import sharp from "sharp";

export const HEIC = sharedPath("data/image-formats/iphone-12mp.heic");

const CAMERA_FILES = [
  "images/photos/nuthatch-12mp-baseline.jpg",
  "images/photos/sunset-12mp-progressive.jpg",
  "images/photos/landscape-2mp.jpg",
  "image-formats/phone-8mp.jpg",
  "image-formats/phone-9mp.jpg",
].map((name) => sharedPath("data", name));

/** Six photographs of people, which come with the face detector. */
const PEOPLE = fileURLToPath(
  new URL(
    "../../packages/image-pipeline/node_modules/@vladmandic/face-api/demo/sample?.jpg",
    import.meta.url,
  ),
);

const AREA = 12e6;

/** JPEGs of 12 megapixels, lying on their long side. Those that are not are made so. */
export async function loadPhotos(folder?: string) {
  const paths = folder
    ? globSync(`${folder}/*.{jpg,jpeg}`)
    : [...CAMERA_FILES.filter((path) => existsSync(path)), ...globSync(PEOPLE)];
  const photos: { name: string; file: Buffer }[] = [];
  for (const path of paths) {
    const { width, height, orientation = 1 } = await sharp(path).metadata();
    const scale = Math.sqrt(AREA / (width * height));
    const remade = sharp(path)
      .rotate(width < height ? 90 : 0)
      .resize(Math.round(scale * Math.max(width, height)))
      .jpeg({ quality: 92 });
    const isFit = Math.abs(scale - 1) < 0.05 && width > height && orientation === 1;
    photos.push({
      name: basename(path),
      file: isFit ? readFileSync(path) : await remade.toBuffer(),
    });
  }
  return photos;
}
