import { expect, test } from "vitest";
import { compile } from "./compile/index.ts";
import {
  Archive,
  describeOperation,
  findOperation,
  nearestOperations,
  rank,
  typeOf,
} from "./index.ts";

const json = (schema: object) => ({ content: { "application/json": { schema } } });
const pet = { $ref: "#/components/schemas/Pet" };

const archive = new Archive(
  compile({
    openapi: "3.0.3",
    components: {
      schemas: {
        Pet: {
          allOf: [
            { properties: { id: { type: "integer", readOnly: true } } },
            {
              required: ["kind"],
              properties: { kind: { enum: ["cat", "dog"] }, mother: pet, pin: { writeOnly: true } },
            },
          ],
        },
      },
    },
    paths: {
      "/pets": { get: { summary: "List pets" } },
      "/pets/mine": { get: { summary: "List my favourites" } },
      "/pets/{id}": {
        get: { summary: "Get a pet" },
        delete: { summary: "Delete a pet" },
        post: {
          summary: "Update a pet",
          description: "Update a pet. Its <b>id</b>\nstays.",
          parameters: [
            { name: "tags", in: "query", schema: { type: "array", items: { type: "string" } } },
            {
              name: "x-tenant",
              description: "Whose pet. More.",
              in: "header",
              required: true,
              schema: { type: "string" },
            },
          ],
          requestBody: { required: true, ...json(pet) },
          responses: { 200: json({ properties: { success: {}, result: pet } }) },
        },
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
  const corpus = { index: archive.searchIndex, hit: (id: number) => operations[id] };
  expect(label(rank([corpus], words, 1)[0])).toBe(expected);
});

test("a signature has every input, and the result without its envelope", () => {
  const operation = findOperation(operations, "POST", "/pets/7");
  expect(operation && describeOperation(archive, operation)).toMatchInlineSnapshot(`
    "// Update a pet
    // Its id stays.
    api.request({method: "POST", path: \`/pets/\${id}\`, query?: {tags?: string[]}, headers: {"x-tenant": string /* Whose pet */}, body: {kind: "cat" | "dog"; mother?: Pet; pin?: unknown}}): {result: {id: number; kind: "cat" | "dog"; mother: Pet}}"
  `);
});

test.each([
  [
    { "application/json": { schema: { type: "object" } }, "image/*": {} },
    "body?: object | string | Uint8Array /* as image/* */",
  ],
  [
    { "application/pdf": { schema: { type: "string" } } },
    'contentType?: "application/pdf", body?: string | Uint8Array}',
  ],
])("a signature says where a body may be bytes (%#)", (content, expected) => {
  const paths = { "/a": { put: { requestBody: { content } } } };
  const files = new Archive(compile({ openapi: "3.0.0", paths }).archive);
  expect(files.operations.map((one) => describeOperation(files, one)).join()).toContain(expected);
});

test("what the variants of a union share is written once", () => {
  const oneOf = [1, 2, 3].map((n) => ({ properties: { id: { type: "string" }, n: { const: n } } }));
  expect(typeOf({ oneOf }, { direction: "response", budget: 100 })).toBe(
    "{id: string} & ({n: 1} | {n: 2} | {n: 3})",
  );
});

test("a tuple shows each position", () => {
  const schema = { type: "array", prefixItems: [{ type: "string" }, { const: 1 }] };
  expect(typeOf(schema, { direction: "request", budget: 100 })).toBe("[string, 1]");
});

test("a type is as deep as its budget allows", () => {
  const schema = { properties: { a: { properties: { b: { type: ["string", "null"] } } } } };
  expect(typeOf(schema, { direction: "response", budget: 100 })).toBe("{a: {b: string | null}}");
  expect(typeOf(schema, { direction: "response", budget: 10 })).toBe("{a: {…}}");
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
