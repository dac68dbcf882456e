import { ImagePipeline } from "@selvedge/image-pipeline";
import { loadModules } from "@selvedge/image-pipeline/node";
import type { Transform } from "@selvedge/image-url";
import sharp from "sharp";
import { pixelsOf, psnr } from "../../packages/image-pipeline/tests/harness.ts";
import { cpuMsOf, interleave } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import {
  type Contender,
  type Job,
  QUALITY,
  startJsquash,
  startProduct,
  startSharp,
} from "./contenders.ts";
import { loadPhotos } from "./photos.ts";

const WIDTH = 800;
const ROUNDS = 5;
/** Until V8 has optimised a module, its compiler's time would be counted too. */
const WARM_UP_ROUNDS = 2;

const photos = await loadPhotos();
const product = await startProduct();
const jsquash = await startJsquash();
const contenders = {
  Selvedge: product,
  sharp: startSharp(),
  jSquash: jsquash.standard,
  "jSquash, tuned": jsquash.tuned,
};
type Name = keyof typeof contenders;

async function jobFor(source: Buffer, format: Job["format"]): Promise<Job> {
  const { width, height } = await sharp(source).metadata();
  return { source, format, size: { width: WIDTH, height: Math.round((height * WIDTH) / width) } };
}

/** Lanczos from every pixel of the source, with no shrinking on load and no encoder. */
async function referenceFor({ source, size }: Job) {
  const { data, info } = await sharp(source).raw().toBuffer({ resolveWithObject: true });
  return pixelsOf(sharp(data, { raw: info }).resize({ ...size, fit: "fill" }));
}

async function measure(job: Job) {
  const reference = await referenceFor(job);
  const timed =
    ({ convert, pids }: Contender) =>
    () =>
      cpuMsOf(() => convert(job), ...pids);
  const timers = Object.fromEntries(
    Object.entries(contenders).map(([name, each]) => [name, timed(each)]),
  ) as Record<Name, () => Promise<number>>;
  await interleave(WARM_UP_ROUNDS, timers);
  const times = await interleave(ROUNDS, timers);
  async function resultOf(name: Name) {
    const file = await contenders[name].convert(job);
    const decibels = psnr(await pixelsOf(file), reference);
    figure(
      name,
      times[name],
      `ms CPU, ${file.length.toLocaleString("en-US")} bytes, ${decibels.toFixed(2)} dB`,
    );
    return { ms: times[name], bytes: file.length, decibels };
  }
  return {
    ours: await resultOf("Selvedge"),
    native: await resultOf("sharp"),
    wasm: await resultOf("jSquash"),
    tuned: await resultOf("jSquash, tuned"),
  };
}

async function compare(
  kind: "baseline" | "progressive",
  format: Job["format"],
  timesSharp: number,
) {
  section(`12 MP ${kind} ${photos.kind} to ${format}, ${WIDTH} px wide, quality ${QUALITY}`);
  const { ours, native, wasm, tuned } = await measure(await jobFor(photos[kind], format));
  target("CPU against sharp", ours.ms / native.ms, { atMost: timesSharp });
  target("Faster than jSquash", wasm.ms / ours.ms, { atLeast: 5 });
  figure("Faster than jSquash, tuned", tuned.ms / ours.ms, "×");
  if (format === "avif") return;
  target(
    "PSNR, difference from sharp",
    Math.abs(ours.decibels - native.decibels),
    { atMost: 0.5 },
    "dB",
  );
  target(
    "Size, difference from sharp",
    100 * Math.abs(ours.bytes / native.bytes - 1),
    { atMost: 5 },
    "%",
  );
}

async function defaultSizes() {
  section("Sizes at the default quality");
  for (const kind of ["baseline", "progressive"] as const) {
    const sizeAs = async (format: string) =>
      (await product.fetchImage(photos[kind], `width=${WIDTH},format=${format}`)).length;
    const [avif, webp, jpeg] = [await sizeAs("avif"), await sizeAs("webp"), await sizeAs("jpeg")];
    target(`AVIF against WebP, ${kind} source`, avif / webp, { atMost: 1 });
    target(`WebP against JPEG, ${kind} source`, webp / jpeg, { atMost: 1 });
  }
}

async function gatewayShare() {
  section("Beside the images Worker");
  const job = await jobFor(photos.baseline, "jpeg");
  const { convert, gatewayPid } = product;
  const { gateway } = await interleave(ROUNDS, {
    gateway: () => cpuMsOf(() => convert(job), gatewayPid),
  });
  figure("Gateway: fetching, caching and relaying a new source", gateway, "ms CPU");
}

/** workerd does not report memory, so the same modules are run here. */
async function memory() {
  section(`WebAssembly memory, all modules together, to ${WIDTH} px wide`);
  const modules = loadModules();
  for (const progressive of [false, true]) {
    const file = await sharp(photos.baseline)
      .resize(8165, 6124)
      .jpeg({ quality: 92, progressive })
      .toBuffer();
    for (const format of ["jpeg", "webp", "avif"] as const) {
      const pipeline = new ImagePipeline(modules);
      pipeline.transform(file, { width: WIDTH, formats: [format] });
      const name = `50 MP ${progressive ? "progressive" : "baseline"} of ${(file.length / 1e6).toFixed(1)} MB to ${format}`;
      target(name, pipeline.peakMemory / 1e6, { atMost: 48 }, "MB");
    }
  }
}

async function largeJobs() {
  section("Large jobs: CPU in Node, and WebAssembly memory");
  const camera = await sharp(photos.baseline).resize(6000, 4000).jpeg({ quality: 95 }).toBuffer();
  const phone = await sharp(photos.baseline)
    .avif({ effort: 0, chromaSubsampling: "4:2:0" })
    .toBuffer();
  const jobs = [
    ["12 MP AVIF to 800 px JPEG", phone, { width: WIDTH }],
    ["24 MP JPEG to JPEG, at its own size", camera, {}],
    ["24 MP JPEG to 2560 px WebP", camera, { width: 2560, formats: ["webp"] }],
  ] satisfies [string, Buffer, Transform][];
  const modules = loadModules();
  for (const [name, file, transform] of jobs) {
    const pipeline = new ImagePipeline(modules);
    const { warnings } = pipeline.transform(file, transform);
    if (warnings.length > 0) throw new Error(`${name}: ${warnings}`);
    const ms = await cpuMsOf(async () => pipeline.transform(file, transform));
    figure(name, ms, `ms CPU, ${(pipeline.peakMemory / 1e6).toFixed(0)} MB`);
  }
}

try {
  await compare("baseline", "webp", 1.4);
  await compare("baseline", "jpeg", 1.7);
  await compare("baseline", "avif", 2.2);
  await compare("progressive", "webp", 1);
  await defaultSizes();
  await gatewayShare();
  await memory();
  await largeJobs();
} finally {
  await Promise.all([product.stop(), jsquash.stop()]);
}
