import { hash } from "node:crypto";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import * as esbuild from "esbuild";

/** The gateway serves these scripts itself, so that a page needs no other Worker to be up. */
export async function build(folder: string): Promise<void> {
  const exported = ["loader", "images"].map(async (name) => {
    const { outputFiles } = await esbuild.build({
      entryPoints: [join(import.meta.dirname, `src/browser/${name}.ts`)],
      bundle: true,
      format: "iife",
      target: "es2017",
      minify: true,
      write: false,
    });
    const source = outputFiles[0]?.text ?? "";
    const script = {
      path: `/_edge/page/${name}.js`,
      version: hash("sha1", source).slice(0, 8),
      source,
    };
    return `export const ${name} = ${JSON.stringify(script)};\n`;
  });
  await writeFile(join(folder, "scripts.js"), await Promise.all(exported));
}
