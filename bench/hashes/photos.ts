import { readdirSync } from "node:fs";
import { join } from "node:path";
import {
  DEFAULT_THRESHOLD,
  MIN_DETAIL_TO_LIST,
  MIN_DETAIL_TO_MATCH,
  perceptualHash,
  squaredDistance,
} from "@selvedge/hash-match";
import { ImagePipeline } from "@selvedge/image-pipeline";
import { loadModules } from "@selvedge/image-pipeline/node";
import sharp, { type Sharp } from "sharp";
import { median } from "../measure.ts";
import { figure, section, target } from "../report.ts";

const THRESHOLDS = [100, 150, DEFAULT_THRESHOLD, 300, 400, 500, 600];
/** Each photo is tested whole, and cut into this many tiles each way. */
const TILES = 3;
/** Photos are first reduced to this, as the decoder has no memory for much larger AVIFs. */
const SIDE = 1500;

type Edit = (image: Sharp, width: number, height: number) => Sharp;

const cropBy =
  (share: number): Edit =>
  (image, width, height) => {
    const [left, top] = [Math.round((width * share) / 2), Math.round((height * share) / 2)];
    return image.extract({ left, top, width: width - 2 * left, height: height - 2 * top }).jpeg();
  };

/** Edits that a listed picture must survive. */
const EDITS: Record<string, Edit> = {
  "a quarter of the width": (image, width) => image.resize(Math.round(width / 4)).jpeg(),
  "JPEG quality 50": (image) => image.jpeg({ quality: 50 }),
  WebP: (image) => image.webp({ effort: 1 }),
  AVIF: (image) => image.avif({ effort: 0 }),
  "10% brighter": (image) => image.linear(1.1).jpeg(),
  "10% darker": (image) => image.linear(0.9).jpeg(),
};
/** Edits that show where recognition ends. */
const HARDER_EDITS: Record<string, Edit> = {
  "2% cropped": cropBy(0.02),
  "5% cropped": cropBy(0.05),
  mirrored: (image) => image.flop().jpeg(),
};

interface Picture {
  hash: Uint8Array;
  /** How far each edit moved it. */
  moved: Map<string, number>;
}

const distance = (a: Uint8Array, b: Uint8Array) => Math.sqrt(squaredDistance(a, b));
const shareWithin = (distances: number[], threshold: number) =>
  (100 * distances.filter((each) => each <= threshold).length) / distances.length;

export async function benchPhotos(folder: string): Promise<void> {
  section(
    `Perceptual hash: each photo whole and in ${TILES * TILES} tiles, by the product's decoder`,
  );
  const pipeline = new ImagePipeline(loadModules());
  const hashOf = async (image: Sharp) => perceptualHash(pipeline.thumbnail(await image.toBuffer()));
  const pictures: Picture[] = [];
  let unfit = 0;
  for await (const { open, width, height } of cropsIn(folder)) {
    const { hash, detail } = await hashOf(open().jpeg({ quality: 95 }));
    if (detail < MIN_DETAIL_TO_LIST) {
      unfit++;
      continue;
    }
    const moved = new Map<string, number>();
    for (const [name, edit] of Object.entries({ ...EDITS, ...HARDER_EDITS })) {
      const copy = await hashOf(edit(open(), width, height));
      moved.set(name, copy.detail < MIN_DETAIL_TO_MATCH ? Infinity : distance(hash, copy.hash));
    }
    pictures.push({ hash, moved });
  }
  figure("pictures", pictures.length);
  figure("more, refused as unfit", unfit);
  report(pictures);
}

function report(pictures: Picture[]): void {
  const movedBy = (name: string) => pictures.map(({ moved }) => moved.get(name) ?? Infinity);
  const recall = (name: string) => shareWithin(movedBy(name), DEFAULT_THRESHOLD);
  const title = (name: string) =>
    `recall, ${name} (median distance ${median(movedBy(name)).toFixed()})`;
  for (const name of Object.keys(EDITS)) target(title(name), recall(name), { atLeast: 99 }, "%");
  for (const name of Object.keys(HARDER_EDITS)) figure(title(name), recall(name), "%");

  const unrelated = pictures.flatMap((a, at) =>
    pictures.slice(0, at).map((b) => distance(a.hash, b.hash)),
  );
  const falseMatches = (threshold: number) => unrelated.filter((it) => it <= threshold).length;
  target(
    `matches among ${unrelated.length} unrelated pairs`,
    falseMatches(DEFAULT_THRESHOLD),
    { atMost: 0 },
    "",
  );
  figure(
    "nearest unrelated pair",
    unrelated.reduce((a, b) => Math.min(a, b)),
  );
  figure("median unrelated pair", median(unrelated));
  const copies = Object.keys(EDITS).flatMap(movedBy);
  for (const threshold of THRESHOLDS) {
    const name = `threshold ${threshold}: ${falseMatches(threshold)} unrelated pairs match; recall`;
    figure(name, shareWithin(copies, threshold), "%");
  }
}

async function* cropsIn(folder: string) {
  for (const name of readdirSync(folder).filter((file) => /\.(jpe?g|png|webp)$/i.test(file))) {
    const { data, info } = await sharp(join(folder, name))
      .resize(SIDE, SIDE, { fit: "inside" })
      .raw()
      .toBuffer({ resolveWithObject: true });
    const raw = { width: info.width, height: info.height, channels: info.channels };
    yield { ...raw, open: () => sharp(data, { raw }) };
    const [width, height] = [Math.floor(raw.width / TILES), Math.floor(raw.height / TILES)];
    for (let tile = 0; tile < TILES * TILES; tile++) {
      const [left, top] = [(tile % TILES) * width, Math.floor(tile / TILES) * height];
      const pixels = await sharp(data, { raw })
        .extract({ left, top, width, height })
        .raw()
        .toBuffer();
      yield { width, height, open: () => sharp(pixels, { raw: { ...raw, width, height } }) };
    }
  }
}
