import { cp } from "node:fs/promises";
import { join } from "node:path";
import * as esbuild from "esbuild";

const root = import.meta.dirname;

/** Writes the dashboard as static files, to be served under `/_edge/`. */
export async function build(outDir: string): Promise<void> {
  await cp(join(root, "public"), outDir, { recursive: true });
  await esbuild.build({
    absWorkingDir: root,
    entryPoints: { dashboard: "src/main.tsx", traffic: "src/traffic/demo-button.ts" },
    outdir: join(outDir, "assets"),
    bundle: true,
    minify: true,
    format: "esm",
    target: ["chrome123", "firefox120", "safari17.5"],
    logLevel: "warning",
  });
}
