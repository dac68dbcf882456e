import { execFileSync } from "node:child_process";
import { globSync } from "node:fs";
import { readFile, rm } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { ROOT } from "@selvedge/cli/workers";
import { build } from "esbuild";

const DIST = join(ROOT, "dist");

/** Bundles the CLI beside the built Workers, so that it runs with no checkout. */
export async function bundleCli(): Promise<void> {
  const { bin, dependencies } = JSON.parse(await readFile(join(ROOT, "package.json"), "utf8"));
  await build({
    entryPoints: {
      [basename(bin.selvedge, ".js")]: join(ROOT, "packages/cli/src/main.ts"),
      compiler: join(ROOT, "packages/cli/src/codemode/compiler.ts"),
    },
    outdir: join(ROOT, dirname(bin.selvedge)),
    absWorkingDir: ROOT,
    bundle: true,
    platform: "node",
    format: "esm",
    external: Object.keys(dependencies),
    // Bundled CommonJS packages call require, which an ES module lacks.
    banner: {
      js: 'const require = process.getBuiltinModule("module").createRequire(import.meta.url);',
    },
  });
}

/** Writes the npm tarball, and returns its path. */
export async function pack(): Promise<string> {
  await Promise.all(globSync(join(DIST, "*.tgz")).map((old) => rm(old)));
  const args = ["pack", "--silent", "--ignore-scripts", "--pack-destination", DIST];
  return join(DIST, execFileSync("npm", args, { cwd: ROOT, encoding: "utf8" }).trim());
}
