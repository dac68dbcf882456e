import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { embed } from "@selvedge/cli/runtime/capnp-text";
import { bundleFolder, type WorkerName } from "@selvedge/cli/workers";
import { build } from "esbuild";
import type { Worker_Module } from "miniflare";

/** The name under which the rig's Workers import the bundle that they run. */
const BUNDLE = "rehearsed-bundle";

/** One of the rig's own Workers, from `worker/`. */
export async function rigModule(name: string): Promise<Worker_Module> {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, "worker", `${name}.ts`)],
    bundle: true,
    format: "esm",
    write: false,
    external: ["cloudflare:*", BUNDLE],
  });
  return { name: "rig.js", esModule: outputFiles[0]?.text ?? "" };
}

/**
 * A Worker's real bundle as a function. Each call has its own module state, as a new isolate has,
 * and takes the `fetch` and `caches` that it is given.
 */
export async function isolateModule(worker: WorkerName, folder: string): Promise<Worker_Module> {
  const { outputFiles, metafile } = await build({
    entryPoints: [join(bundleFolder(worker), "code/index.js")],
    bundle: true,
    external: ["*"],
    format: "cjs",
    write: false,
    metafile: true,
    logLevel: "error",
  });
  const code = outputFiles[0]?.text;
  const specifiers = new Set(
    Object.values(metafile.outputs).flatMap(({ imports }) => imports.map(({ path }) => path)),
  );
  const imports = [...specifiers].map((specifier, index) => [
    JSON.stringify(specifier),
    `m${index}`,
  ]);
  const file = join(folder, `${worker}.js`);
  await writeFile(
    file,
    `${imports.map(([specifier, name]) => `import * as ${name} from ${specifier};`).join("\n")}
    const imported = { ${imports.map(([specifier, name]) => `${specifier}: ${name}`).join()} };
    const require = (specifier) => ({ __esModule: true, ...imported[specifier] });
    export function newIsolate({ fetch, caches }) {
      const module = {};
      ${code}
      return module.exports;
    }`,
  );
  return { name: BUNDLE, esModule: embed(file) };
}
