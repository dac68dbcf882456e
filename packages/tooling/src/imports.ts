import { globSync, readFileSync } from "node:fs";
import { dirname, join, normalize } from "node:path";
import { ROOT } from "@selvedge/cli/workers";

const SPECIFIER =
  /^(?:import|export)\b[^;"]*?\bfrom "([^"]+)"|^import "([^"]+)"|\bimport\("([^"]+)"\)/gm;

interface Import {
  specifier: string;
  isTypeOnly: boolean;
}

interface Unit {
  /** Such as `packages/rules`. */
  folder: string;
  name: string;
  /** The workspace packages that its manifest depends on. */
  uses: string[];
}

/**
 * What breaks the rule that imports point one way: Workers to packages to Wasm, with no cycle,
 * and only through the dependencies that a manifest declares. No stage of the gateway imports another.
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
  const imports = new Map(
    globSync(`${unit.folder}/src/**/*.{ts,tsx}`, { cwd: root })
      .filter((file) => !file.endsWith(".test.ts"))
      .map((file) => [file, importsIn(join(root, file))]),
  );
  const forbidden = [...imports].flatMap(([file, own]) =>
    own.flatMap(({ specifier }) => {
      const fault = faultOf(specifier, file, unit);
      return fault ? `${file} imports ${specifier}, ${fault}` : [];
    }),
  );
  return [...forbidden, ...cyclesIn(imports).map((files) => `A cycle: ${files.join(" -> ")}`)];
}

function importsIn(file: string): Import[] {
  return Array.from(readFileSync(file, "utf8").matchAll(SPECIFIER), (match) => ({
    specifier: match[1] ?? match[2] ?? match[3] ?? "",
    isTypeOnly: /^\w+ type /.test(match[0]),
  }));
}

/** Types are left out: a Worker's `Env` and its Durable Objects have to name each other. */
function cyclesIn(imports: Map<string, Import[]>): string[][] {
  const finished = new Set<string>();
  function visit(file: string, path: string[]): string[][] {
    if (path.includes(file)) return [[...path.slice(path.indexOf(file)), file]];
    if (finished.has(file)) return [];
    const cycles = (imports.get(file) ?? [])
      .filter(({ specifier, isTypeOnly }) => specifier.startsWith(".") && !isTypeOnly)
      .flatMap(({ specifier }) => visit(join(dirname(file), specifier), [...path, file]));
    finished.add(file);
    return cycles;
  }
  return [...imports.keys()].sort().flatMap((file) => visit(file, []));
}

const stageOf = (file: string) => /\/src\/stages\/([^/]+)/.exec(file)?.[1];

function faultOf(specifier: string, file: string, { folder, name, uses }: Unit): string | false {
  if (specifier.startsWith(".")) {
    const target = normalize(join(dirname(file), specifier));
    const isOtherStage = stageOf(target) && stageOf(target) !== stageOf(file);
    if (isOtherStage && stageOf(file)) return "which is another stage";
    return !target.startsWith(`${folder}/`) && "which is outside its package";
  }
  const used = /^@selvedge\/[^/]+/.exec(specifier)?.[0];
  return !!used && used !== name && !uses.includes(used) && "which package.json does not list";
}
