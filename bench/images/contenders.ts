import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { avifQuality } from "@selvedge/image-pipeline";
import type { Size } from "@selvedge/image-url";
import { startBareWorker, startOrigin, startSelvedge } from "@selvedge/testing";
import { build } from "esbuild";
import sharp from "sharp";

export const QUALITY = 80;

export interface Job {
  source: Buffer;
  size: Size;
  format: "webp" | "jpeg" | "avif";
}

export interface Contender {
  convert(job: Job): Promise<Buffer>;
  /** The processes whose CPU time counts; none for this one. */
  pids: (number | undefined)[];
}

/** The peers take libavif's own scale, so they are given what ours becomes on it. */
const codecQuality = (format: Job["format"]) =>
  format === "avif" ? avifQuality(QUALITY) : QUALITY;

async function bodyOf(reply: Promise<Response>): Promise<Buffer> {
  const response = await reply;
  if (!response.ok) throw new Error(`${response.status}: ${await response.text()}`);
  return Buffer.from(await response.arrayBuffer());
}

export function startSharp(): Contender {
  sharp.concurrency(1);
  sharp.cache(false);
  const settings = {
    jpeg: { progressive: true },
    webp: {},
    avif: { effort: 0, chromaSubsampling: "4:2:0" },
  };
  return {
    pids: [],
    convert: (job) =>
      sharp(job.source)
        .resize({ ...job.size, fit: "fill" })
        .toFormat(job.format, { quality: codecQuality(job.format), ...settings[job.format] })
        .toBuffer(),
  };
}

/** The whole product. Each request names a new source, so that no cache can answer it. */
export async function startProduct() {
  let source: Buffer | undefined;
  let requests = 0;
  const origin = await startOrigin((_, response) =>
    response.setHeader("content-type", "image/jpeg").end(source),
  );
  const selvedge = await startSelvedge({ origin: origin.url, processes: ["images"] });
  function fetchImage(file: Buffer, options: string): Promise<Buffer> {
    source = file;
    return bodyOf(fetch(`${selvedge.url}/cdn-cgi/image/${options}/${requests++}.jpg`));
  }
  return {
    pids: [selvedge.processes.images?.pid],
    gatewayPid: selvedge.processes.edge.pid,
    fetchImage,
    convert: (job: Job) =>
      fetchImage(job.source, `width=${job.size.width},quality=${QUALITY},format=${job.format}`),
    stop: () => Promise.all([selvedge.stop(), origin.close()]),
  };
}

const JSQUASH_MODULES = {
  "avif.wasm": "@jsquash/avif/codec/enc/avif_enc.wasm",
  "jpeg.wasm": "@jsquash/jpeg/codec/enc/mozjpeg_enc.wasm",
  "jpeg-decoder.wasm": "@jsquash/jpeg/codec/dec/mozjpeg_dec.wasm",
  "resizer.wasm": "@jsquash/resize/lib/resize/pkg/squoosh_resize_bg.wasm",
  "webp.wasm": "@jsquash/webp/codec/enc/webp_enc_simd.wasm",
};

export async function startJsquash() {
  const { outputFiles } = await build({
    entryPoints: [fileURLToPath(import.meta.resolve("./jsquash-worker.js"))],
    bundle: true,
    format: "esm",
    external: ["*.wasm"],
    define: { "import.meta.url": '"file:///index.js"' },
    write: false,
    logLevel: "error",
  });
  const modules = Object.entries(JSQUASH_MODULES).map(([name, specifier]) => ({
    name,
    wasm: readFileSync(fileURLToPath(import.meta.resolve(specifier))),
  }));
  const worker = await startBareWorker(outputFiles[0]?.text ?? "", { modules });
  const contender = (settings: object): Contender => ({
    pids: [worker.pid],
    convert({ source, format, size }) {
      const job = JSON.stringify({
        format,
        resizing: { ...size, ...settings },
        quality: codecQuality(format),
      });
      return bodyOf(
        fetch(worker.url, { method: "POST", headers: { job }, body: new Uint8Array(source) }),
      );
    },
  });
  return {
    standard: contender({}),
    /** Its quickest resize, which ignores transparency and does not convert to linear light. */
    tuned: contender({ linearRGB: false, premultiply: false }),
    stop: worker.stop,
  };
}
