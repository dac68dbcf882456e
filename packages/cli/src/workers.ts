import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";

/** The same three levels up from this file in a checkout, and from the bundle in a package. */
export const ROOT = join(import.meta.dirname, "../../..");

/** The processes behind the gateway. */
export const BACKENDS = [
  "api",
  "mcp",
  "sandbox",
  "images",
  "analytics",
  "matcher",
  "counters",
] as const;
export type BackendName = (typeof BACKENDS)[number];

export type ProcessName = "edge" | BackendName;

interface Placement {
  /** One workerd process is one thread, so work that can take long runs beside the edge. */
  process: ProcessName;
  /** The sections of `selvedge.toml` whose secrets this Worker gets. */
  secretsOf?: string[];
}

/** Every Worker, each after those that it binds to. */
export const WORKERS = {
  images: { process: "images" },
  sandbox: { process: "sandbox" },
  analytics: { process: "analytics", secretsOf: ["analytics", "alerts"] },
  matcher: { process: "matcher" },
  speedtest: { process: "edge", secretsOf: ["speedtest"] },
  api: { process: "api" },
  mcp: { process: "mcp", secretsOf: ["apis", "mcp_servers"] },
  gateway: { process: "edge" },
} satisfies Record<string, Placement>;

export type WorkerName = keyof typeof WORKERS;
export const WORKER_NAMES = Object.keys(WORKERS) as WorkerName[];

export function placementOf(worker: WorkerName): Placement {
  return WORKERS[worker];
}

export function workersOf(process: ProcessName): WorkerName[] {
  // The rate limits that several gateway processes share are the gateway's own code.
  if (process === "counters") return ["gateway"];
  return WORKER_NAMES.filter((worker) => WORKERS[worker].process === process);
}

/** The Worker that a `wrangler.toml` means by a service's name. */
export function workerCalled(service: string): WorkerName {
  return z.enum(WORKER_NAMES).parse(service.replace(/^selvedge-/, ""));
}

/** Holds `wrangler.json`, the modules in `code/` and any static files in `assets/`. */
export function bundleFolder(worker: WorkerName): string {
  return join(ROOT, "dist/workers", worker);
}

const list = <Shape extends z.ZodRawShape>(shape: Shape) =>
  z.array(z.looseObject(shape)).default([]);

/** The part of wrangler's configuration that local runs understand. */
export const manifestSchema = z.looseObject({
  name: z.string(),
  main: z.string(),
  compatibility_date: z.string(),
  compatibility_flags: z.array(z.string()).default([]),
  vars: z.record(z.string(), z.unknown()).default({}),
  services: list({ binding: z.string(), service: z.string() }),
  durable_objects: z
    .object({ bindings: list({ name: z.string(), class_name: z.string() }) })
    .prefault({}),
  kv_namespaces: list({ binding: z.string() }),
  worker_loaders: list({ binding: z.string() }),
  assets: z.looseObject({ binding: z.string(), directory: z.string() }).optional(),
});

export type Manifest = z.output<typeof manifestSchema>;

export async function readManifest(worker: WorkerName): Promise<Manifest> {
  const text = await readFile(join(bundleFolder(worker), "wrangler.json"), "utf8");
  return manifestSchema.parse(JSON.parse(text));
}
