import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startOrigin, startSelvedge } from "@selvedge/testing";
import sharp from "sharp";
import { scoreOf } from "../../packages/image-pipeline/tests/score.ts";

export type Format = "webp" | "jpeg" | "avif";

sharp.concurrency(1);
sharp.cache(false);

const SHARP_SETTINGS = {
  jpeg: { progressive: true },
  webp: {},
  avif: { effort: 0, chromaSubsampling: "4:2:0" },
};

export const withSharp = (source: Uint8Array, width: number, format: Format, quality: number) =>
  sharp(source)
    .resize(width)
    .toFormat(format, { quality, ...SHARP_SETTINGS[format] })
    .toBuffer();

/** The whole product. Each request names a new source, so that no cache can answer it. */
export async function startProduct() {
  let source: Uint8Array | undefined;
  let requests = 0;
  const origin = await startOrigin((_, response) =>
    response.setHeader("content-type", "image/jpeg").end(source),
  );
  const selvedge = await startSelvedge({ origin: origin.url, processes: ["images"] });
  return {
    pid: selvedge.processes.images?.pid,
    async convert(file: Uint8Array, options: string): Promise<Uint8Array> {
      source = file;
      const response = await fetch(`${selvedge.url}/cdn-cgi/image/${options}/${requests++}.jpg`);
      if (!response.ok || response.headers.has("warning")) {
        throw new Error(
          `${options}: ${response.headers.get("warning") ?? (await response.text())}`,
        );
      }
      return response.bytes();
    },
    stop: () => Promise.all([selvedge.stop(), origin.close()]),
  };
}

/** The CPU that native libheif takes to decode a file to YUV, if `heif-convert` is installed. */
export function libheifCpuMs(path: string): number | undefined {
  const folder = mkdtempSync(join(tmpdir(), "selvedge-bench-"));
  try {
    const script = 'heif-convert --quiet "$0" "$1/out.y4m" >/dev/null 2>&1 && times';
    const times = execFileSync("bash", ["-c", script, path, folder], { encoding: "utf8" });
    const parts = [...times.matchAll(/(\d+)m([\d.]+)s/g)];
    return parts.reduce(
      (sum, [, minutes, seconds]) => sum + 6e4 * Number(minutes) + 1e3 * Number(seconds),
      0,
    );
  } catch {
    return undefined;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** The quality at which `encode` reaches a score, and the bytes there, by the secant method. */
export async function matchScore(
  encode: (quality: number) => Promise<Uint8Array>,
  reference: Uint8Array,
  wanted: number,
  start: number,
) {
  const tryAt = async (quality: number) => {
    const file = await encode(quality);
    return { quality, bytes: file.length, score: await scoreOf(file, reference) };
  };
  let last = await tryAt(start);
  let next = await tryAt(start + (last.score < wanted ? 6 : -6));
  for (let round = 0; ; round++) {
    const share = (wanted - last.score) / (next.score - last.score || 1);
    const quality = Math.min(
      Math.max(Math.round(last.quality + share * (next.quality - last.quality)), 5),
      99,
    );
    const isNear = Math.abs(quality - next.quality) <= 2 || quality === last.quality;
    if (isNear && Math.abs(wanted - next.score) < 4) {
      return { quality, bytes: last.bytes * (next.bytes / last.bytes) ** share };
    }
    if (round === 5)
      throw new Error(`No quality scores ${wanted}: ${next.quality} gives ${next.score}`);
    [last, next] = [next, await tryAt(quality)];
  }
}
