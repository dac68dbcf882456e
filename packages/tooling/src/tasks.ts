import { globSync } from "node:fs";
import { basename, dirname } from "node:path";
import { WASM, WASM_TARGET, wasmCrates } from "./build-wasm.ts";
import { bundleLibrary } from "./bundle-library.ts";
import { mustRun, succeeds } from "./command.ts";
import { importFaults } from "./imports.ts";
import { bundleCli, pack } from "./pack.ts";

/** The commands of `./run` that need a checkout. Each tells whether it succeeded. */
const TASKS: Record<string, (args: string[]) => boolean | Promise<boolean>> = {
  test(filter) {
    if (filter.length === 0) mustRun("cargo", ["test", "--quiet", "--workspace"], WASM);
    return succeeds("vitest", ["run", "--project", "default", ...filter]);
  },

  suite: (args) => succeeds("vitest", ["run", "--project", ...args]),

  check() {
    const clippy = (...flags: string[]) =>
      succeeds(
        "cargo",
        ["clippy", "--quiet", "--all-features", ...flags, "--", "-Dwarnings"],
        WASM,
      );
    const modules = wasmCrates().flatMap((crate) => ["--package", `selvedge-${crate}`]);
    const projects = globSync(["{packages,workers}/*/tsconfig*.json", "bench/tsconfig.json"]);
    const faults = importFaults();
    for (const fault of faults) console.error(fault);
    return [
      faults.length === 0,
      succeeds("biome", ["ci", "--error-on-warnings", "--colors=off"]),
      ...projects.map((project) => succeeds("tsc", ["--project", project])),
      succeeds("cargo", ["fmt", "--all", "--check"], WASM),
      clippy("--workspace", "--all-targets"),
      clippy(...modules, "--lib", "--target", WASM_TARGET),
    ].every(Boolean);
  },

  bench([name, ...args]) {
    const known = globSync("bench/*/index.ts")
      .map((script) => basename(dirname(script)))
      .sort();
    if (name && !known.includes(name)) {
      console.error(`There is no benchmark "${name}". There are: ${known.join(", ")}`);
      return false;
    }
    return (name ? [name] : known)
      .map((each) => succeeds("node", ["--expose-gc", `bench/${each}/index.ts`, ...args]))
      .every(Boolean);
  },

  async build() {
    await Promise.all([bundleCli(), bundleLibrary()]);
    return true;
  },

  async pack() {
    await Promise.all([bundleCli(), bundleLibrary()]);
    console.log(await pack());
    return true;
  },
};

const [task = "", ...args] = process.argv.slice(2);
process.exitCode = (await TASKS[task]?.(args)) ? 0 : 1;
