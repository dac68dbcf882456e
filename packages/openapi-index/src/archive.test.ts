// biome-ignore-all lint/suspicious/noExplicitAny: documents are read here as scripts read them
import { seededRandom } from "@selvedge/testing";
import { describe, expect, test } from "vitest";
import { Archive } from "./archive.ts";
import { MAX_DEPTH } from "./compile/chunks.ts";
import { compile, MAX_ARCHIVE_BYTES } from "./compile/index.ts";
import { parseDocument } from "./compile/parse.ts";
import { serverUrl } from "./server-url.ts";

const open = (document: unknown): any => new Archive(compile(document).archive).document();
const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
const withSchemas = (schemas: object, paths = {}) => ({
  openapi: "3.1.0",
  paths,
  components: { schemas },
});

describe("$ref", () => {
  test("reads as its target, however often it occurs", () => {
    const { schemas } = open(
      withSchemas({ Id: { type: "string" }, Pair: { allOf: [ref("Id"), ref("Id")] } }),
    ).components;
    expect(schemas.Pair).toEqual({ allOf: [{ type: "string" }, { type: "string" }] });
    expect(schemas.Pair.allOf[0]).toBe(schemas.Id);
  });

  test("makes a real cycle where the document has one", () => {
    const { Node } = open(withSchemas({ Node: { properties: { next: ref("Node") } } })).components
      .schemas;
    expect(Node.properties.next.properties.next).toBe(Node);
  });

  test("takes the fields beside it, and leaves its target alone", () => {
    const { schemas } = open(
      withSchemas({
        Id: { type: "string", description: "An id" },
        Own: { ...ref("Id"), description: "Mine" },
      }),
    ).components;
    expect(schemas.Own).toEqual({ type: "string", description: "Mine" });
    expect(schemas.Id.description).toBe("An id");
  });

  test("follows escapes, array positions and pointers through other $refs", () => {
    const { schemas } = open(
      withSchemas({
        "a/b c": { anyOf: [{ const: 1 }] },
        Alias: ref("a~1b%20c"),
        Deep: ref("Alias/anyOf/0"),
      }),
    ).components;
    expect(schemas.Deep).toEqual({ const: 1 });
  });

  test("that leads nowhere is reported and kept as written", () => {
    const document = withSchemas({
      A: ref("B"),
      B: ref("A"),
      C: ref("Gone"),
      D: { $ref: "other.json" },
    });
    expect(compile(document).unresolved.toSorted()).toEqual(
      [ref("A").$ref, ref("B").$ref, ref("Gone").$ref, "other.json"].toSorted(),
    );
    expect(open(document).components.schemas.C).toEqual(ref("Gone"));
  });

  test("agrees with plain substitution on random documents", () => {
    const random = seededRandom(2);
    const below = (limit: number) => Math.floor(random() * limit);
    const NAMES = 6;
    const make = (depth: number): unknown => {
      const kind = below(depth === 0 ? 2 : 4);
      if (kind < 2) return kind ? ref(`S${below(NAMES)}`) : [null, true, 1.5, "é\n"][below(4)];
      const children = Array.from({ length: below(4) }, () => make(depth - 1));
      return kind === 2 ? children : { ...children };
    };
    const unroll = (value: any, depth: number, schemas?: any): unknown => {
      if (schemas && value?.$ref)
        return unroll(schemas[value.$ref.split("/").at(-1)], depth, schemas);
      if (typeof value !== "object" || value === null) return value;
      return (
        depth &&
        Object.entries(value).map(([key, child]) => [key, unroll(child, depth - 1, schemas)])
      );
    };
    for (let round = 0; round < 100; round++) {
      const schemas = Object.fromEntries(
        Array.from({ length: NAMES }, (_, at) => [`S${at}`, { of: make(3) }]),
      );
      expect(unroll(open(withSchemas(schemas)).components.schemas, 7)).toEqual(
        unroll(schemas, 7, schemas),
      );
    }
  });
});

describe("operations", () => {
  const document = withSchemas(
    {},
    {
      "/pets/{id}": {
        parameters: [
          { name: "id", in: "path" },
          { name: "v", in: "query", description: "shared" },
        ],
        get: {
          description: "<p>Finds a pet. Or not.</p>",
          parameters: [{ name: "v", in: "query", description: "own" }],
        },
      },
    },
  );

  test("inherit their path item's parameters, and always have a summary", () => {
    expect(JSON.parse(JSON.stringify(open(document).paths))).toEqual({
      "/pets/{id}": {
        get: {
          summary: "Finds a pet.",
          description: "<p>Finds a pet. Or not.</p>",
          parameters: [
            { name: "id", in: "path" },
            { name: "v", in: "query", description: "own" },
          ],
        },
      },
    });
  });

  test("behave as plain objects", () => {
    const operation = () => open(document).paths["/pets/{id}"].get;
    expect("parameters" in operation()).toBe(true);
    expect(Object.keys({ ...operation() })).toContain("description");
    expect(Object.assign(operation(), { description: "changed" }).description).toBe("changed");
  });
});

test("Swagger 2 reads as OpenAPI 3", () => {
  const spec = open(
    parseDocument(`\uFEFFswagger: 2.0\r
host: pets.example.com
basePath: /v2
definitions:
  Pet: &pet {type: object}
paths:
  /pets:
    post:
      parameters:
        - {in: body, name: pet, schema: {$ref: "#/definitions/Pet"}}
        - {in: query, name: tags, type: array, items: {type: string}}
      responses:
        200: {description: ok, schema: *pet}
    put:
      parameters: [{in: formData, name: photo, type: file, required: true}]
`),
  );
  const { post, put } = spec.paths["/pets"];
  expect(serverUrl(spec)).toBe("https://pets.example.com/v2");
  expect(post.requestBody.content["application/json"].schema).toBe(spec.components.schemas.Pet);
  expect(post.responses[200].content["application/json"].schema).toEqual({ type: "object" });
  expect(post.parameters).toMatchObject([
    { name: "tags", explode: false, schema: { type: "array" } },
  ]);
  expect(put.requestBody.content["multipart/form-data"].schema).toMatchObject({
    properties: { photo: { format: "binary" } },
    required: ["photo"],
  });
});

test.each(["\n", "\r\n", "\r"])("YAML lines may end in %j", (end) => {
  expect(parseDocument(`a: 1${end}b: 2${end}`)).toEqual({ a: 1, b: 2 });
});

describe("refusals", () => {
  test.each([null, "text", {}, { openapi: "4.0.0" }])("%j is not a document", (document) => {
    expect(() => compile(document)).toThrow("Not an OpenAPI document");
  });

  test("nesting is limited", () => {
    const nested = (depth: number) => JSON.parse(`${'{"a":'.repeat(depth)}{}${"}".repeat(depth)}`);
    expect(() => compile(withSchemas({ Deep: nested(MAX_DEPTH) }))).not.toThrow();
    expect(() => compile(withSchemas({ Deep: nested(MAX_DEPTH + 1) }))).toThrow("nests deeper");
  });

  test("an archive's size is limited", () => {
    const sized = (length: number) => compile({ openapi: "3.0.0", "x-filler": "x".repeat(length) });
    const room = MAX_ARCHIVE_BYTES - sized(0).archive.length;
    expect(sized(room).archive).toHaveLength(MAX_ARCHIVE_BYTES);
    expect(() => sized(room + 1)).toThrow("the limit is 30 MiB");
  });

  test("an archive that is cut short or of another version says so", () => {
    const { archive } = compile(withSchemas({}));
    expect(() => new Archive(archive.subarray(0, -1))).toThrow("incomplete");
    expect(() => new Archive(archive.with(4, 99))).toThrow("format 99");
    expect(() => new Archive(new Uint8Array(3))).toThrow("Not a compiled");
  });
});
