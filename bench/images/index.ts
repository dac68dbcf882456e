/** `./run bench images [folder of JPEGs]` */

import { existsSync, readFileSync } from "node:fs";
import { ImagePipeline, TARGET_SCORE } from "@selvedge/image-pipeline";
import { loadModules } from "@selvedge/image-pipeline/node";
import type { Transform } from "@selvedge/image-url";
import sharp from "sharp";
import { plain, scoreOf } from "../../packages/image-pipeline/tests/score.ts";
import { cpuMsOf, interleave } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import { type Format, libheifCpuMs, matchScore, startProduct, withSharp } from "./contenders.ts";
import { HEIC, loadPhotos } from "./photos.ts";

const QUALITY = 80;
const ROUNDS = Number(process.env.ROUNDS ?? 3);
/** Until V8 has optimised a module, its compiler's time would be counted too. */
const WARM_UP_ROUNDS = 4;

const photos = await loadPhotos(process.argv[2]);
const product = await startProduct();
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** Each photograph with its Lanczos resize from every pixel, by way of no encoder. */
async function atWidth(width: number) {
  const pairs: { file: Buffer; reference: Buffer }[] = [];
  for (const file of photos) {
    const { data, info } = await sharp(file).raw().toBuffer({ resolveWithObject: true });
    pairs.push({ file, reference: await plain(sharp(data, { raw: info }).resize(width)) });
  }
  return { width, pairs };
}
type Sized = Awaited<ReturnType<typeof atWidth>>;

async function compare({ width, pairs }: Sized, format: Format, timesSharp: number) {
  section(`${pairs.length} photographs of 12 MP to ${format}, ${width} px wide`);
  const rows: Record<"ours" | "native" | "score" | "bytes" | "nativeBytes", number>[] = [];
  for (const { file, reference } of pairs) {
    const ours = () => product.convert(file, `width=${width},quality=${QUALITY},format=${format}`);
    if (rows.length === 0) for (let round = 0; round < WARM_UP_ROUNDS; round++) await ours();
    const result = await ours();
    const score = await scoreOf(result, reference);
    const native = (quality: number) => withSharp(file, width, format, quality);
    const match = await matchScore(native, reference, score, format === "avif" ? 60 : QUALITY);
    const times = await interleave(ROUNDS, {
      ours: () => cpuMsOf(ours, product.pid),
      native: () => cpuMsOf(() => native(match.quality)),
    });
    rows.push({ ...times, score, bytes: result.length, nativeBytes: match.bytes });
  }
  const mean = (key: keyof (typeof rows)[number]) => sum(rows.map((row) => row[key])) / rows.length;
  figure(
    `Selvedge at quality ${QUALITY}`,
    mean("ours"),
    `ms CPU, scoring ${mean("score").toFixed(1)}`,
  );
  figure("sharp, at the quality that scores the same", mean("native"), "ms CPU");
  target("CPU against sharp", mean("ours") / mean("native"), { atMost: timesSharp });
  figure("Bytes against sharp", mean("bytes") / mean("nativeBytes"), "×");
}

async function automaticQuality({ width, pairs }: Sized, format: Format) {
  section(`quality=auto, which aims at ${TARGET_SCORE}, as ${format}, ${width} px wide`);
  const all = async (quality: number | "auto") => {
    const results = [];
    for (const { file, reference } of pairs) {
      const result = await product.convert(
        file,
        `width=${width},quality=${quality},format=${format}`,
      );
      results.push({ bytes: result.length, score: await scoreOf(result, reference) });
    }
    const scores = results.map(({ score }) => score);
    return {
      bytes: sum(results.map(({ bytes }) => bytes)),
      worst: Math.min(...scores),
      best: Math.max(...scores),
    };
  };
  const auto = await all("auto");
  // The bytes at that worst score lie between those of two fixed qualities.
  let [below, above] = [
    await all(format === "jpeg" ? 70 : 80),
    await all(format === "jpeg" ? 78 : 85),
  ];
  for (let quality = 90; above.worst < auto.worst && quality < 100; quality += 4)
    [below, above] = [above, await all(quality)];
  const share = (auto.worst - below.worst) / (above.worst - below.worst);
  const fixed = below.bytes * (above.bytes / below.bytes) ** share;
  figure("Worst score", auto.worst, `(best ${auto.best.toFixed(1)})`);
  target(
    "Bytes saved against a fixed quality with that worst score",
    100 * (1 - auto.bytes / fixed),
    { atLeast: 15 },
    "%",
  );
}

/** workerd does not report memory, so the same modules are run here. */
function peakMb(file: Uint8Array, transform: Transform): number {
  const pipeline = new ImagePipeline(loadModules());
  const { warnings, bytes } = pipeline.transform(file, transform);
  if (warnings.length > 0) throw new Error(`${warnings}`);
  return (pipeline.peakMemory + file.length + 2 * bytes.length) / 1e6;
}

async function heic() {
  section("An iPhone's HEIC of 12 MP to WebP, 1600 px wide");
  if (!existsSync(HEIC) || !libheifCpuMs(HEIC))
    return console.log("  Needs ../shared and heif-convert");
  const file = readFileSync(HEIC);
  const ours = () => cpuMsOf(() => product.convert(file, "width=1600,format=webp"), product.pid);
  await ours();
  const times = await interleave(ROUNDS, { ours, native: () => libheifCpuMs(HEIC) ?? Number.NaN });
  figure("Selvedge, the whole job", times.ours, "ms CPU");
  target("CPU against native libheif, which only decodes", times.ours / times.native, {
    atMost: 2,
  });
  target(
    "Memory, with source and result",
    peakMb(file, { width: 1600, formats: ["webp"] }),
    { atMost: 100 },
    "MB",
  );
}

async function memory() {
  section("Memory, with source and result");
  const enlarged = (width: number, height: number) =>
    sharp(photos[0]).resize(width, height).jpeg({ quality: 92, progressive: true }).toBuffer();
  const [large, huge] = [await enlarged(6000, 4000), await enlarged(8165, 6124)];
  for (const format of ["jpeg", "webp", "avif"] as const) {
    target(
      `50 MP to ${format}, 800 px wide`,
      peakMb(huge, { width: 800, formats: [format] }),
      { atMost: 48 },
      "MB",
    );
    target(
      `24 MP to ${format}, at its own size`,
      peakMb(large, { formats: [format] }),
      { atMost: 108 },
      "MB",
    );
  }
}

try {
  const [small, large] = [await atWidth(800), await atWidth(1600)];
  await compare(small, "webp", 1);
  await compare(small, "jpeg", 1);
  await compare(small, "avif", 1.3);
  await compare(large, "webp", 1);
  await compare(large, "avif", 1.3);
  await heic();
  for (const format of ["webp", "avif", "jpeg"] as const) await automaticQuality(small, format);
  await memory();
} finally {
  await product.stop();
}
