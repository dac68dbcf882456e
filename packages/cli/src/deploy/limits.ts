import { readFile, stat } from "node:fs/promises";
import { join } from "node:path";
import type { StagedWorker } from "./stage.ts";
import { wrangler } from "./wrangler.ts";

/** Cloudflare's limits for one Worker. */
export const PLATFORM_LIMITS = {
  uploadBytes: { max: 63.9 * 2 ** 20, what: "bytes of code" },
  startupMs: { max: 1_000, what: "ms to start" },
  configBytes: { max: 5_000, what: "bytes of configuration" },
};

export type Usage = Record<keyof typeof PLATFORM_LIMITS, number>;

/** Has wrangler check and pack the Worker, and profile its start in workerd. Needs no network. */
export async function measure({ folder, manifest }: StagedWorker): Promise<Usage> {
  const [upload, profile] = [join(folder, "upload"), join(folder, "startup.cpuprofile")];
  const quiet = { quiet: true };
  await wrangler(["deploy", "--dry-run", "--outfile", upload], folder, quiet);
  await wrangler(["check", "startup", "--worker", upload, "--outfile", profile], folder, quiet);
  return {
    uploadBytes: (await stat(upload)).size,
    startupMs: busyMs(JSON.parse(await readFile(profile, "utf8"))),
    configBytes: Buffer.byteLength(JSON.stringify(manifest.vars.CONFIG)),
  };
}

export function excesses(usage: Usage): string[] {
  return Object.entries(PLATFORM_LIMITS).flatMap(([name, { max, what }]) => {
    const used = usage[name as keyof Usage];
    return used > max ? `${Math.ceil(used)} ${what}, over the limit of ${Math.floor(max)}` : [];
  });
}

interface CpuProfile {
  nodes: { id: number; callFrame: { functionName: string } }[];
  samples: number[];
  /** Microseconds before each sample. */
  timeDeltas: number[];
}

function busyMs({ nodes, samples, timeDeltas }: CpuProfile): number {
  const idle = nodes.find(({ callFrame }) => callFrame.functionName === "(idle)")?.id;
  const busy = timeDeltas.filter((_, index) => samples[index] !== idle);
  return busy.reduce((sum, delta) => sum + delta, 0) / 1000;
}
