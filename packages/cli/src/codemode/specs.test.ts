import { existsSync } from "node:fs";
import { readFile, stat, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { parseConfig } from "@selvedge/config";
import { Archive, serverUrl } from "@selvedge/openapi-index";
import { startOrigin, temporaryFolder } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";
import { checkDefaultApi } from "./files.ts";
import { MAX_DOCUMENT_BYTES } from "./sources.ts";
import { refreshSpec } from "./specs.ts";

const yaml = (summary: string, server = "https://pets.example.com") =>
  `openapi: 3.0.0\nservers: [{url: "${server}"}]\npaths:\n  /pets:\n    get: {summary: ${summary}}\n`;

function project() {
  const { path: folder, remove } = temporaryFolder();
  onTestFinished(remove);
  const warnings: string[] = [];
  const archive = join(folder, "pets.bin");
  return {
    warnings,
    write: (name: string, text: string | Buffer) => writeFile(join(folder, name), text),
    compiledAt: async () => (await stat(archive, { bigint: true })).mtimeNs,
    async prepare(pets: object, rest = {}) {
      const config = parseConfig({ apis: { pets }, ...rest }, "selvedge.toml");
      checkDefaultApi(config);
      const outcome = await refreshSpec({
        name: "pets",
        api: config.apis.pets,
        home: folder,
        folder,
      });
      warnings.push(...outcome.warnings);
      if (outcome.failed && !existsSync(archive)) throw new Error(outcome.warnings.join());
      return new Archive(gunzipSync(await readFile(archive)));
    },
  };
}

test("a file is compiled again only when it changes", async () => {
  const { write, prepare, compiledAt } = project();
  await write("pets.yaml", yaml("First"));
  await prepare({ spec: "pets.yaml" });
  const first = await compiledAt();
  await prepare({ spec: "pets.yaml" });
  expect(await compiledAt()).toBe(first);

  await write("pets.yaml", yaml("Second"));
  expect((await prepare({ spec: "pets.yaml" })).operations[0]?.summary).toBe("Second");
});

test("a URL is revalidated, and its last copy serves while it is down", async () => {
  const statuses: number[] = [];
  const server = await startOrigin((request, response) => {
    const status = request.headers["if-none-match"] === '"1"' ? 304 : 200;
    statuses.push(status);
    response.writeHead(status, { etag: '"1"' }).end(yaml("Remote", "/v3"));
  });
  const { prepare, warnings } = project();
  const pets = { spec: `${server.url}/pets.yaml?key=hidden` };
  expect(serverUrl((await prepare(pets)).root)).toBe(`${server.url}/v3`);
  await prepare(pets);
  expect(statuses).toEqual([200, 304]);

  await server.close();
  expect((await prepare(pets)).operations[0]?.summary).toBe("Remote");
  expect(warnings).toEqual([expect.stringMatching(/pets\.yaml: .*last good copy$/)]);
});

test.each(["---", "---\r\n\r\n# end\r\n", "...\n"])("YAML may end in %j", async (end) => {
  const { write, prepare } = project();
  await write("pets.yaml", `---\n${yaml("List")}${end}`);
  expect((await prepare({ spec: "pets.yaml" })).operations).toHaveLength(1);
});

test("a document may span files", async () => {
  const { write, prepare, warnings } = project();
  await write("pets.yaml", 'openapi: 3.1.0\npaths:\n  /pets: {$ref: "the paths.yaml#/pets"}\n');
  const pets = { spec: "pets.yaml", base_url: "https://pets.example.com" };
  for (const summary of ["First", "Second"]) {
    await write("the paths.yaml", `pets: {get: {summary: ${summary}}}`);
    expect((await prepare(pets)).operations[0]?.summary).toBe(summary);
  }
  expect(warnings).toEqual([]);
});

test("a document's size is limited", async () => {
  const { write, prepare, warnings } = project();
  const padded = (bytes: number) => write("pets.json", '{"openapi": "3.0.0"}'.padEnd(bytes));
  const pets = { spec: "pets.json", base_url: "https://pets.example.com" };
  await padded(MAX_DOCUMENT_BYTES);
  await prepare(pets);
  await padded(MAX_DOCUMENT_BYTES + 1);
  await prepare(pets);
  expect(warnings).toEqual([expect.stringContaining("larger than 100 MiB")]);
});

test("the Cloudflare preset adds GraphQL Analytics", async () => {
  const { write, prepare } = project();
  await write("pets.yaml", yaml("List"));
  const { operations } = await prepare({
    spec: "pets.yaml",
    preset: "cloudflare",
    bearer_env: "T",
  });
  expect(operations.map(({ path }) => path)).toEqual(["/graphql", "/pets"]);
});

test.each([
  ["", "Not an OpenAPI document"],
  ['{"openapi": ', "JSON"],
  ["a: [", "line 1"],
  [`// saved today\n${yaml("List")}`, "neither JSON nor YAML.*line 1"],
  [yaml("List", "/v1"), "base_url must be set"],
  [Buffer.from(yaml("List"), "utf16le"), "Save it as UTF-8"],
  [Buffer.from(yaml("Café"), "latin1"), "Save it as UTF-8"],
  [`${yaml("List")}  /pets:\n    post: {}\n`, "/pets is at line 4 and again at line 6"],
  [`${yaml("List")}    get: {}\n`, "get is at line 5 and again at line 6"],
  [`${yaml("List")}paths: {}\n`, "paths is at line 3 and again at line 6"],
  [`${yaml("List")}---\n${yaml("More")}`, "second YAML document begins at line 6"],
  ['{"paths": {"/a": {"get": {"x": "}\\"{"}},\n"/a": {}}}', "/a is at line 1 and again at line 2"],
  ["<!doctype html><title>API: docs</title>", "a web page"],
])("a faulty document is named, with the cause (%#)", async (text, cause) => {
  const { write, prepare } = project();
  await write("pets.yaml", text);
  await expect(prepare({ spec: "pets.yaml" })).rejects.toThrow(
    new RegExp(`^apis.pets.spec: pets.yaml: .*${cause}`),
  );
});

test.each([
  [{}, {}, "apis.pets.spec: expected the file or URL"],
  [{ spec: "absent.json" }, {}, "no such file"],
  [{ preset: "cloudflare" }, {}, "apis.pets.bearer_env"],
  [{ spec: "a", bearer_env: "A", query: { name: "k", value_env: "B" } }, {}, "at most one of"],
  [{ spec: "a", headers: { Authorization: "Bearer x" } }, {}, "secrets are named"],
  [{ spec: "a" }, { default_api: "pet" }, 'default_api: "pet" is not one of edge, pets'],
])("the settings %j %j are refused by key", async (pets, rest, message) => {
  await expect(project().prepare(pets, rest)).rejects.toThrow(message);
});
