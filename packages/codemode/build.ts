import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as esbuild from "esbuild";

/** The guest runs in isolates that are made at run time, so the host needs its code as a string. */
export async function build(folder: string): Promise<void> {
  const { outputFiles } = await esbuild.build({
    entryPoints: [join(import.meta.dirname, "src/guest/main.ts")],
    bundle: true,
    format: "esm",
    // Every call compiles this afresh.
    minify: true,
    external: ["cloudflare:workers"],
    write: false,
  });
  const source = JSON.stringify(outputFiles[0]?.text);
  await writeFile(join(folder, "guest.js"), `export default ${source};\n`);
}
