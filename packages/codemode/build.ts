import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as esbuild from "esbuild";

/** The guest runs in isolates that are made at run time, so the host needs its code as strings. */
export async function build(folder: string): Promise<void> {
  const { outputFiles } = await esbuild.build({
    entryPoints: ["main", "buffer"].map((name) =>
      join(import.meta.dirname, `src/guest/${name}.ts`),
    ),
    outdir: folder,
    bundle: true,
    format: "esm",
    // Every call compiles this afresh.
    minify: true,
    external: ["cloudflare:workers"],
    write: false,
  });
  const [guest, buffer] = outputFiles.map(({ text }) => JSON.stringify(text));
  const source = `export const guest = ${guest};\nexport const buffer = ${buffer};\n`;
  await writeFile(join(folder, "guest.js"), source);
}
