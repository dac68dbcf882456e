import { globSync } from "node:fs";
import { readFile, rm, writeFile } from "node:fs/promises";
import { dirname, join, relative } from "node:path";
import { ROOT } from "@selvedge/cli/workers";
import { build } from "esbuild";
import { mustRun } from "./command.ts";

const SOURCE = join(ROOT, "packages/codemode");
const OUTPUT = join(ROOT, "dist/codemode");
const TYPES = join(OUTPUT, "types");

/** Builds `selvedge/codemode`, the Code Mode core for other people's Workers, with its types. */
export async function bundleLibrary(): Promise<void> {
  await rm(OUTPUT, { recursive: true, force: true });
  await build({
    entryPoints: ["index", "compile"].map((name) => join(SOURCE, `src/${name}.ts`)),
    outdir: OUTPUT,
    absWorkingDir: ROOT,
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*"],
  });
  for (const name of ["codemode", "openapi-index"]) {
    mustRun("tsc", [
      ...["--project", `packages/${name}`, "--rootDir", "packages", "--outDir", TYPES],
      ...["--noEmit", "false", "--declaration", "--emitDeclarationOnly"],
    ]);
  }
  await Promise.all(globSync(join(TYPES, "**/*.d.ts")).map(unlinkFromWorkspace));
}

/** Workspace packages are not installed with the tarball, so their types are named by path. */
async function unlinkFromWorkspace(file: string): Promise<void> {
  const pathTo = (_: string, name: string) =>
    `"${relative(dirname(file), join(TYPES, name, "src/index.ts"))}"`;
  await writeFile(file, (await readFile(file, "utf8")).replace(/"@selvedge\/([\w-]+)"/g, pathTo));
}
