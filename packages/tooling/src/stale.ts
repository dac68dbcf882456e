import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { mkdir, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { ROOT } from "@selvedge/cli/workers";

const NOT_INPUT = /^(node_modules|dist|target|tests|\.wrangler)$|\.test\.ts$/;

/** Every file below `path` that a build could read. */
export function filesIn(path: string): string[] {
  if (!existsSync(path)) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .filter((name) => !NOT_INPUT.test(name))
    .flatMap((name) => filesIn(join(path, name)));
}

/** A package's folder, after those of the workspace packages that it depends on at any depth. */
export function withDependencies(folder: string, seen = new Set<string>()): string[] {
  if (seen.has(folder)) return [];
  seen.add(folder);
  const { dependencies = {} } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const own = Object.keys(dependencies)
    .filter((name) => name.startsWith("@selvedge/") && name !== "@selvedge/wasm")
    .map((name) => join(ROOT, "packages", name.slice("@selvedge/".length)));
  return [...own.flatMap((each) => withDependencies(each, seen)), folder];
}

interface Step {
  /** Files and folders whose change makes the step stale. */
  inputs: string[];
  output: string;
  run(): Promise<void>;
}

/** Runs a build step unless its output exists and its inputs are as they were at its last run. */
export async function ifStale(name: string, { inputs, output, run }: Step): Promise<void> {
  const hash = createHash("sha256");
  for (const file of inputs.flatMap(filesIn)) {
    const stats = statSync(file, { throwIfNoEntry: false });
    hash.update(`${file} ${stats?.size} ${stats?.mtimeMs}\n`);
  }
  const fingerprint = hash.digest("hex");
  const stamp = join(ROOT, ".cache/build", name);
  const built = existsSync(output) && existsSync(stamp) && readFileSync(stamp, "utf8");
  if (built === fingerprint) return;
  await run();
  await mkdir(dirname(stamp), { recursive: true });
  await writeFile(stamp, fingerprint);
}
