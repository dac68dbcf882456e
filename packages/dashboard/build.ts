import { cp } from "node:fs/promises";
import { join } from "node:path";
import * as esbuild from "esbuild";

const root = import.meta.dirname;

/** Writes the dashboard, the speed page and the visitors' scripts as static files, served under `/_edge/`. */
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
    // These run in the browsers of the site's visitors, which may be older.
    esbuild.build({
      ...common,
      entryPoints: { vitals: "src/beacon/main.ts", challenge: "src/challenge/main.ts" },
      format: "iife",
      target: "es2020",
    }),
  ]);
}
