import { expect, test } from "vitest";
import { compile } from "./compile/index.ts";
import { Archive, findOperation, rank } from "./index.ts";
import { nearestOperations } from "./routes.ts";

const archive = new Archive(
  compile({
    openapi: "3.0.3",
    paths: {
      "/pets": { get: { summary: "List pets" } },
      "/pets/mine": { get: { summary: "List my favourites" } },
      "/pets/{id}": {
        get: { summary: "Get a pet" },
        delete: { summary: "Delete a pet" },
        post: { summary: "Update a pet" },
      },
      "/pets/{id}/healthchecks": { put: { summary: "Creates a checkup" } },
      "/owners/{id}.json": { get: { summary: "Get an owner" } },
    },
  }).archive,
);
const { operations } = archive;
const label = (one?: { method: string; path: string }) => one && `${one.method} ${one.path}`;

test.each([
  ["remove a pet", "DELETE /pets/{id}"],
  ["which pets are there", "GET /pets"],
  ["rename the pet", "POST /pets/{id}"],
  ["add a health check", "PUT /pets/{id}/healthchecks"],
  ["OWNERS", "GET /owners/{id}.json"],
  ["constructor zebra", undefined],
])("search for %j finds %s first", (words, expected) => {
  const corpus = { name: "vet", index: archive.searchIndex, hit: (id: number) => operations[id] };
  expect(label(rank([corpus], words, 1)[0])).toBe(expected);
});

const corpusOf = (name: string, paths: string[]) => {
  const items = paths.map((path) => [path, { get: { summary: `List ${path.split("/").at(-1)}` } }]);
  const { searchIndex } = new Archive(
    compile({ openapi: "3.0.0", paths: Object.fromEntries(items) }).archive,
  );
  return { name, index: searchIndex, hit: (id: number) => name + paths[id] };
};

test("a common word beats its rare synonym", () => {
  const below = Array.from({ length: 50 }, (_, n) => `/zones/{id}/thing${n}`);
  expect(rank([corpusOf("a", ["/sites", "/zones", ...below])], "list zones", 1)).toEqual([
    "a/zones",
  ]);
});

test.each(["shop", "books"])("naming the API %s puts it first", (name) => {
  const corpora = ["shop", "books"].map((each) => corpusOf(each, ["/invoices", "/users"]));
  expect(rank(corpora, `${name} list invoices`, 1)).toEqual([`${name}/invoices`]);
});

test.each([
  ["/pets/mine", "GET /pets/mine"],
  ["/pets/7/", "GET /pets/{id}"],
  ["/owners/7.json", "GET /owners/{id}.json"],
  ["/owners/7", undefined],
])("%s is served by %s", (path, expected) => {
  expect(label(findOperation(operations, "GET", path))).toBe(expected);
});

test.each([
  ["GET", "/pet", "GET /pets"],
  ["DELETE", "/v1/pets/7", "DELETE /pets/{id}"],
  ["POST", "/pets/7/health_checks", "PUT /pets/{id}/healthchecks"],
])("%s %s is nearest to %s", (method, path, expected) => {
  expect(label(nearestOperations(operations, method, path)[0])).toBe(expected);
});
