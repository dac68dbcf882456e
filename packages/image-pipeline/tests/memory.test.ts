import { parseOptions } from "@selvedge/image-url";
import sharp, { type Sharp } from "sharp";
import { expect, it } from "vitest";
import { jobNeeds } from "../src/budget.ts";
import { classicFormat, encodingAs } from "../src/choose-format.ts";
import { ENGINE_NAMES, Engines } from "../src/engine/engines.ts";
import { ImagePipeline, MEMORY_BUDGET } from "../src/index.ts";
import { planJob } from "../src/plan.ts";
import { produce } from "../src/produce.ts";
import { readSource } from "../src/source.ts";
import { flat, RED, scene } from "./fixtures.ts";
import { modules } from "./harness.ts";

const MIB = 2 ** 20;
const photo = await scene(1500, 1000).jpeg().toBuffer();
const translucent = await sharp(photo).ensureAlpha(0.5).png({ compressionLevel: 1 }).toBuffer();

const JOBS: [string, Sharp, string][] = [
  ["JPEG", sharp(photo), "f=jpeg,q=100,blur=3,sharpen=1"],
  ["JPEG", sharp(photo), "f=png,rotate=90"],
  ["JPEG", sharp(photo), "f=gif"],
  ["JPEG", sharp(photo), "f=webp"],
  ["JPEG", sharp(photo), "f=webp,q=100,w=1000"],
  ["JPEG", sharp(photo), "f=avif"],
  ["JPEG", sharp(photo), "f=avif,q=auto"],
  ["translucent PNG", sharp(translucent), "f=webp"],
  ["translucent PNG", sharp(translucent), "f=avif"],
  ["cut-out PNG", scene(1500, 1000, true).png({ compressionLevel: 1 }), "f=webp"],
  ["WebP", sharp(photo).webp({ effort: 0 }), "w=100"],
  ["lossless WebP", sharp(translucent).webp({ effort: 0, lossless: true }), "w=100"],
  [
    "10-bit AVIF of 12 MP",
    flat(4096, 3072, RED).removeAlpha().avif({ effort: 0, bitdepth: 10 }),
    "w=100",
  ],
  ["interlaced PNG", sharp(photo).png({ progressive: true, compressionLevel: 1 }), "w=100"],
  ["GIF", sharp(photo).gif({ effort: 1, colours: 16 }), "w=100"],
  ["translucent WebP", sharp(translucent).webp({ effort: 0 }), "w=100"],
  ["tiled TIFF", sharp(photo).tiff({ compression: "lzw", tile: true }), "w=100"],
  ["AVIF", sharp(photo).avif({ effort: 0 }), "w=100"],
  ["translucent AVIF", sharp(translucent).avif({ effort: 0 }), "w=100"],
];

it.each(JOBS)("budgets enough for a %s (%$)", async (_, image, options) => {
  const engines = new Engines(modules);
  const source = readSource(await image.toBuffer());
  const { transform } = parseOptions(options);
  const job = planJob(engines, source, transform, []);
  const encoding = encodingAs(job, transform.formats?.[0] ?? classicFormat(job));
  const needs = jobNeeds(job, encoding);
  produce(engines, job, encoding);
  for (const name of ENGINE_NAMES.filter((engine) => needs[engine])) {
    expect(engines.get(name).memory.buffer.byteLength, name).toBeLessThanOrEqual(needs[name] ?? 0);
  }
});

it("shrinks a progressive JPEG of 50 megapixels in under 8 MB", async () => {
  const file = await sharp(photo)
    .resize(8660, 5774, { kernel: "nearest" })
    .jpeg({ progressive: true })
    .toBuffer();
  const pipeline = new ImagePipeline(modules);
  expect(pipeline.transform(file, { width: 800 })).toMatchObject({ width: 800, height: 533 });
  expect(pipeline.peakMemory).toBeLessThan(8 * MIB);
});

it("stays within the budget as jobs of different kinds follow each other", async () => {
  const pipeline = new ImagePipeline(modules);
  const avif = await sharp(photo).avif({ effort: 0 }).toBuffer();
  const jobs = [
    [avif, "w=800,f=webp"],
    [photo, "w=1200,f=avif"],
    [photo, "w=4000,fit=contain"],
    [photo, "w=2400,fit=contain,f=webp"],
  ] as const;
  for (const [file, options] of jobs) {
    pipeline.transform(file, parseOptions(options).transform);
    expect(pipeline.peakMemory, options).toBeLessThanOrEqual(MEMORY_BUDGET);
  }
});
