import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { bundleFolder, manifestSchema, ROOT, type WorkerName } from "@selvedge/cli/workers";
import { build, type Plugin } from "esbuild";
import { parse } from "smol-toml";
import { ifStale, withDependencies } from "./stale.ts";

const LOCKFILE = join(ROOT, "pnpm-lock.yaml");
const TOOLING = import.meta.dirname;

/** Half of zod is translations, which esbuild cannot drop since `z` is one namespace. */
const englishZod: Plugin = {
  name: "english-zod",
  setup: (build) =>
    build.onLoad({ filter: /zod\/v4\/locales\/index\.js$/ }, () => ({
      contents: 'export { default as en } from "./en.js";',
    })),
};

/** Bundles each Worker into `dist/workers`, in the form that local runs and deployment share. */
export async function buildWorkers(workers: readonly WorkerName[]): Promise<void> {
  const generators = new Set(workers.flatMap((worker) => sourcesOf(worker).filter(hasBuildStep)));
  for (const folder of generators) await runBuildStep(folder);
  await Promise.all(workers.map(buildWorker));
}

/** The API Worker serves the dashboard's files without importing it. */
function sourcesOf(worker: WorkerName): string[] {
  const served = worker === "api" ? [join(ROOT, "packages/dashboard")] : [];
  return [...withDependencies(join(ROOT, "workers", worker)), ...served];
}

/** A package that generates files has a `build.ts`, whose `build(folder)` writes its `dist`. */
function hasBuildStep(folder: string): boolean {
  return existsSync(join(folder, "build.ts"));
}

function runBuildStep(folder: string): Promise<void> {
  const output = join(folder, "dist");
  return ifStale(`package-${basename(folder)}`, {
    inputs: [...withDependencies(folder), LOCKFILE],
    output,
    async run() {
      const step = await import(join(folder, "build.ts"));
      await replaceFolder(output, step.build);
    },
  });
}

function buildWorker(worker: WorkerName): Promise<void> {
  const toml = join(ROOT, worker === "gateway" ? "" : `workers/${worker}`, "wrangler.toml");
  const sources = sourcesOf(worker);
  const generated = [join(ROOT, "wasm"), ...sources.filter(hasBuildStep)].map((each) =>
    join(each, "dist"),
  );
  return ifStale(`worker-${worker}`, {
    inputs: [toml, ...sources, ...generated, LOCKFILE, TOOLING],
    output: bundleFolder(worker),
    run: () => replaceFolder(bundleFolder(worker), (folder) => bundle(toml, folder)),
  });
}

async function bundle(toml: string, folder: string): Promise<void> {
  const manifest = manifestSchema.parse(parse(await readFile(toml, "utf8")));
  await build({
    entryPoints: { index: join(dirname(toml), manifest.main) },
    outdir: join(folder, "code"),
    absWorkingDir: ROOT,
    bundle: true,
    format: "esm",
    target: "es2024",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*", "node:*"],
    loader: { ".wasm": "copy", ".bin": "copy", ".txt": "text", ".html": "text", ".sql": "text" },
    minifySyntax: true,
    // Each process holds its Worker's source several times over. Names are kept for stack traces.
    minifyWhitespace: true,
    lineLimit: 200,
    plugins: [englishZod],
    logLevel: "silent",
  });
  if (manifest.assets) {
    const source = join(dirname(toml), manifest.assets.directory);
    await mkdir(source, { recursive: true });
    await cp(source, join(folder, "assets"), { recursive: true });
    manifest.assets.directory = "assets";
  }
  const bundled = { ...manifest, main: "code/index.js", no_bundle: true };
  await writeFile(join(folder, "wrangler.json"), JSON.stringify(bundled, null, 2));
}

/** Builds beside the old folder and then swaps, so that a failure leaves the last good build. */
async function replaceFolder(folder: string, fill: (folder: string) => Promise<void>) {
  await mkdir(join(ROOT, ".cache"), { recursive: true });
  const staging = await mkdtemp(join(ROOT, ".cache/staging-"));
  try {
    await mkdir(join(staging, "new"));
    await fill(join(staging, "new"));
    await mkdir(dirname(folder), { recursive: true });
    if (existsSync(folder)) await rename(folder, join(staging, "old"));
    await rename(join(staging, "new"), folder);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}
