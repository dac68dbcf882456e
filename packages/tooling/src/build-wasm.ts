import { readdirSync, readFileSync } from "node:fs";
import { copyFile, mkdir } from "node:fs/promises";
import { join } from "node:path";
import { ROOT } from "@selvedge/cli/workers";
import { parse } from "smol-toml";
import { mustRun } from "./command.ts";
import { ifStale } from "./stale.ts";

export const WASM = join(ROOT, "wasm");
export const WASM_TARGET = "wasm32-unknown-unknown";

/** The folders of the crates that become Wasm modules. */
export function wasmCrates(): string[] {
  return readdirSync(WASM, { withFileTypes: true })
    .filter((entry) => entry.isDirectory() && !/^(\..*|dist|target|node_modules)$/.test(entry.name))
    .map(({ name }) => name);
}

/**
 * Builds `wasm/dist/<crate>.wasm`. With `lab`, also `<crate>.lab.wasm` for each crate with that
 * feature, which exports the plain twins and baselines that only tests and benchmarks use.
 */
export async function buildWasm({ lab }: { lab: boolean }): Promise<void> {
  await mkdir(join(WASM, "dist"), { recursive: true });
  for (const crate of wasmCrates()) {
    await buildModule(crate, `${crate}.wasm`, []);
    const { features = {} } = parse(readFileSync(join(WASM, crate, "Cargo.toml"), "utf8"));
    if (lab && Object.hasOwn(features as object, "lab")) {
      await buildModule(crate, `${crate}.lab.wasm`, ["--features", "lab"]);
    }
  }
}

function buildModule(crate: string, file: string, flags: string[]): Promise<void> {
  const output = join(WASM, "dist", file);
  return ifStale(file, {
    inputs: [crate, "Cargo.toml", "Cargo.lock", ".cargo"].map((path) => join(WASM, path)),
    output,
    async run() {
      console.error(`Building ${file}`);
      const selection = ["--package", `selvedge-${crate}`, "--lib", ...flags];
      const destination = ["--release", "--target", WASM_TARGET, "--target-dir", "target"];
      mustRun("cargo", ["build", "--quiet", ...selection, ...destination], WASM);
      const built = `selvedge_${crate.replaceAll("-", "_")}.wasm`;
      await copyFile(join(WASM, "target", WASM_TARGET, "release", built), output);
    },
  });
}
