import { cp } from "node:fs/promises";
import { join } from "node:path";
import * as esbuild from "esbuild";

const root = import.meta.dirname;

/** Writes the dashboard, the speed page and the beacon as static files, served under `/_edge/`. */
export async function build(outDir: string): Promise<void> {
  const common = {
    absWorkingDir: root,
    outdir: join(outDir, "assets"),
    bundle: true,
    minify: true,
    logLevel: "warning",
  } as const;
  await cp(join(root, "public"), outDir, { recursive: true });
  await Promise.all([
    esbuild.build({
      ...common,
      entryPoints: {
        dashboard: "src/main.tsx",
        speed: "src/speed-page/main.tsx",
        traffic: "src/traffic/demo-button.ts",
      },
      format: "esm",
      target: ["chrome123", "firefox126", "safari18"],
    }),
    // The beacon runs in the browsers of the site's visitors, which may be older.
    esbuild.build({
      ...common,
      entryPoints: { vitals: "src/beacon/main.ts" },
      format: "iife",
      target: "es2020",
    }),
  ]);
}
