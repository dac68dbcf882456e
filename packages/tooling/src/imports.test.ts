import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { temporaryFolder } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";
import { importFaults } from "./imports.ts";

function faultsOf(units) {
  const root = temporaryFolder();
  onTestFinished(root.remove);
  for (const [folder, { uses = [], source = "", files = {} }] of Object.entries(units)) {
    mkdirSync(join(root.path, folder, "src"), { recursive: true });
    const dependencies = Object.fromEntries(uses.map((name) => [`@selvedge/${name}`, "*"]));
    const manifest = { name: `@selvedge/${folder.split("/")[1]}`, dependencies };
    writeFileSync(join(root.path, folder, "package.json"), JSON.stringify(manifest));
    for (const [name, text] of Object.entries({ "index.ts": source, ...files })) {
      const file = join(root.path, folder, "src", name);
      mkdirSync(dirname(file), { recursive: true });
      writeFileSync(file, text);
    }
  }
  return importFaults(root.path).sort();
}

test("a Worker may import a package that it declares", () => {
  const source = 'import { a } from "@selvedge/a/part";\nimport "./own.ts";';
  expect(faultsOf({ "workers/w": { uses: ["a"], source }, "packages/a": {} })).toEqual([]);
});

test("nothing may depend on a Worker", () => {
  expect(faultsOf({ "workers/w": {}, "packages/a": { uses: ["w"] } })).toEqual([
    "packages/a depends on the Worker workers/w",
  ]);
});

test("a cycle is found at each of its members", () => {
  const units = {
    "packages/a": { uses: ["b"] },
    "packages/b": { uses: ["a"] },
    "packages/c": { uses: ["a"] },
  };
  expect(faultsOf(units)).toEqual([
    "packages/a depends on itself, through a cycle",
    "packages/b depends on itself, through a cycle",
  ]);
});

test("an import cannot go round the manifest", () => {
  const source =
    'import type {\n  B,\n} from "@selvedge/b";\nexport * from "../../b/src/index.ts";';
  expect(faultsOf({ "packages/a": { source }, "packages/b": {} })).toEqual([
    "packages/a/src/index.ts imports ../../b/src/index.ts, which is outside its package",
    "packages/a/src/index.ts imports @selvedge/b, which package.json does not list",
  ]);
});

test("a stage may import what is shared, but no other stage", () => {
  const files = {
    "stages/a/index.ts": 'import "./own.ts";\nimport "../../shared.ts";\nimport "../b/index.ts";',
    "pipeline.ts": 'import "./stages/a/index.ts";',
  };
  expect(faultsOf({ "workers/w": { files } })).toEqual([
    "workers/w/src/stages/a/index.ts imports ../b/index.ts, which is another stage",
  ]);
});

test("files may not import each other in a circle", () => {
  const files = { "a.ts": 'import "./b.ts";', "b.ts": 'import { a } from "./a.ts";' };
  expect(faultsOf({ "packages/p": { source: 'import "./a.ts";', files } })).toEqual([
    "A cycle: packages/p/src/a.ts -> packages/p/src/b.ts -> packages/p/src/a.ts",
  ]);
});
