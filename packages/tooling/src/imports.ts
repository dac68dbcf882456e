import { globSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { ROOT } from "@selvedge/cli/workers";

const SPECIFIER =
  /^(?:import|export)\b[^;"]*?\bfrom "([^"]+)"|^import "([^"]+)"|\bimport\("([^"]+)"\)/gm;

interface Unit {
  /** Such as `packages/rules`. */
  folder: string;
  name: string;
  /** The workspace packages that its manifest depends on. */
  uses: string[];
}

/**
 * What breaks the rule that imports point one way: Workers to packages to Wasm, with no cycle,
 * and only through the dependencies that a manifest declares.
 */
export function importFaults(root = ROOT): string[] {
  const units = globSync("{packages,workers}/*/package.json", { cwd: root }).map((manifest) => {
    const { name, dependencies = {} } = JSON.parse(readFileSync(join(root, manifest), "utf8"));
    const uses = Object.keys(dependencies).filter((each) => each.startsWith("@selvedge/"));
    return { folder: dirname(manifest), name, uses };
  });
  return units.flatMap((unit) => [...manifestFaults(unit, units), ...sourceFaults(unit, root)]);
}

function manifestFaults(unit: Unit, units: Unit[]): string[] {
  const usedBy = ({ uses }: Unit) => units.filter(({ name }) => uses.includes(name));
  const reachable = new Set(usedBy(unit));
  for (const each of reachable) for (const next of usedBy(each)) reachable.add(next);
  const workers = usedBy(unit).filter(({ folder }) => folder.startsWith("workers/"));
  return [
    ...workers.map(({ folder }) => `${unit.folder} depends on the Worker ${folder}`),
    ...(reachable.has(unit) ? [`${unit.folder} depends on itself, through a cycle`] : []),
  ];
}

function sourceFaults(unit: Unit, root: string): string[] {
  return globSync(`${unit.folder}/src/**/*.{ts,tsx}`, { cwd: root })
    .filter((file) => !file.endsWith(".test.ts"))
    .flatMap((file) =>
      [...readFileSync(join(root, file), "utf8").matchAll(SPECIFIER)].flatMap((match) => {
        const specifier = match[1] ?? match[2] ?? match[3] ?? "";
        const fault = faultOf(specifier, file, unit);
        return fault ? `${file} imports ${specifier}, ${fault}` : [];
      }),
    );
}

function faultOf(specifier: string, file: string, { folder, name, uses }: Unit): string | false {
  if (specifier.startsWith(".")) {
    const target = normalize(join(dirname(file), specifier));
    return !target.startsWith(`${folder}/`) && "which is outside its package";
  }
  const used = /^@selvedge\/[^/]+/.exec(specifier)?.[0];
  return !!used && used !== name && !uses.includes(used) && "which package.json does not list";
}
