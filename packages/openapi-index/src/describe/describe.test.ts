import { expect, test } from "vitest";
import { compile } from "../compile/index.ts";
import { Archive, describeField, describeOperation, describeTool } from "../index.ts";
import { typeOf } from "./type.ts";

const json = (schema: object) => ({ content: { "application/json": { schema } } });
const text = { type: "string" };
const pet = { $ref: "#/components/schemas/Pet" };
const Pet = {
  allOf: [
    { properties: { id: { type: "integer", readOnly: true } } },
    {
      required: ["kind"],
      properties: { kind: { enum: ["cat", "dog"] }, mother: pet, pin: { writeOnly: true } },
    },
  ],
};

/** The archive of a document with one operation, and that operation. */
function only(post: object, path = "/pets") {
  const document = {
    openapi: "3.0.3",
    components: { schemas: { Pet } },
    paths: { [path]: { post } },
  };
  const archive = new Archive(compile(document).archive);
  return [archive, archive.operations[0]] as const;
}

test("a signature has every input, and the result without its envelope", () => {
  const operation = {
    summary: "Update a pet",
    description: "Update a pet. Its <b>id</b>\nstays, as <kind>:<id>.",
    parameters: [
      { name: "tags", in: "query", schema: { type: "array", items: text } },
      { name: "n", in: "query", schema: { type: "integer", maximum: 50 } },
      {
        name: "x-tenant",
        in: "header",
        description: "Whose pet. More.",
        required: true,
        schema: text,
      },
    ],
    requestBody: { required: true, ...json(pet) },
    responses: { 200: json({ properties: { success: {}, result: pet, result_info: {} } }) },
  };
  expect(describeOperation(...only(operation, "/pets/{id}"))).toMatchInlineSnapshot(`
    "// Update a pet
    // Its id stays, as <kind>:<id>.
    api.request({method: 'POST', path: '/pets/{id}', params: {id: string}, query?: {tags?: string[]; n?: number /* max 50 */}, headers: {'x-tenant': string /* Whose pet. More */}, body: {kind: 'cat' | 'dog'; mother?: Pet; pin?: unknown}}): {result: {id: number; kind: 'cat' | 'dog'; mother: Pet}}"
  `);
});

test("a description that only begins like the summary stays whole", () => {
  const operation = { summary: "List pets", description: "List pets that are for sale." };
  expect(describeOperation(...only(operation))).toContain("\n// List pets that are for sale.\n");
});

test("cookies show as the header that carries them", () => {
  const parameters = [
    { name: "session", in: "cookie", required: true },
    { name: "theme", in: "cookie" },
  ];
  expect(describeOperation(...only({ parameters }))).toContain(
    "headers: {cookie: string /* session=…; [theme=…] */}",
  );
});

test("a signature uses the client's variables, and omits what the host supplies", () => {
  const parameters = ["X-Tenant", "Authorization"].map((name) => ({ name, in: "header" }));
  const client = { name: "apis.a", variables: { zoneId: "apis.a.zoneId" }, supplied: ["x-tenant"] };
  expect(describeOperation(...only({ parameters }, "/zones/{zone_id}"), client)).toMatch(
    /apis\.a\.request\(\{method: 'POST', path: `\/zones\/\$\{apis\.a\.zoneId\}`\}\)/,
  );
});

test.each([
  [
    { "application/json": { schema: { type: "object" } }, "image/*": {} },
    "body?: object | string | Uint8Array /* as image/* */",
  ],
  [
    { "application/pdf": { schema: text } },
    "contentType?: 'application/pdf', body?: string | Uint8Array}",
  ],
])("a signature says where a body may be bytes (%#)", (content, expected) => {
  expect(describeOperation(...only({ requestBody: { content } }))).toContain(expected);
});

const sizes = Array.from({ length: 60 }, (_, n) => n);
const order = only({
  parameters: [{ name: "a.b", in: "query", schema: text }],
  requestBody: json({
    properties: {
      lines: {
        type: "array",
        items: { oneOf: [{ properties: { size: { description: "In cm.", enum: sizes } } }] },
      },
    },
  }),
  responses: { 200: json(pet) },
});

test.each([
  ["body.lines.size", `// In cm.\nbody.lines.size: ${sizes.join(" | ")}`],
  ["lines[].size", `// In cm.\nbody.lines.size: ${sizes.join(" | ")}`],
  ["a.b", "query.a.b: string"],
  ["result.mother.kind", "result.mother.kind: 'cat' | 'dog'"],
])("the field %s opens in full", (field, expected) => {
  expect(describeOperation(...order)).toContain("…20 more");
  expect(describeField(...order, field)).toBe(expected);
});

test.each(["size", "constructor"])("the field %s is not there", (field) => {
  expect(() => describeField(...order, field)).toThrow(`has no field ${field}`);
});

test("a tool's signature has the rest of its description", () => {
  const tool = {
    name: "find",
    summary: "Find a page.",
    description: "Find a page. Use quotes.",
    inputSchema: { properties: { q: text } },
  };
  expect(describeTool(tool, "mcp.docs")).toBe(
    "// Find a page.\n// Use quotes.\nmcp.docs.call('find', {q?: string}): unknown",
  );
});

test.each([
  [
    { oneOf: [1, 2, 3, 4, 5, 6].map((n) => ({ properties: { id: text, n: { const: n } } })) },
    "{id: string} & ({n: 1} | {n: 2} | {n: 3} | {n: 4} | …2 more)",
  ],
  [{ type: "array", prefixItems: [text, { const: "it's" }] }, `[string, "it's"]`],
  [
    { properties: { a: { properties: { b: { type: ["string", "null"] } } } } },
    "{a: {b: string | null}}",
  ],
  [{ properties: { a: { properties: { ["b".repeat(500)]: text } } } }, "{a: {…}}"],
])("a type is as short as it can be, and as deep as fits (%#)", (schema, expected) => {
  expect(typeOf(schema, { direction: "response" })).toBe(expected);
});

function signatureOf(operation: object, schemas = {}): string {
  const document = {
    openapi: "3.1.0",
    paths: { "/a": { post: operation } },
    components: { schemas },
  };
  const opened = new Archive(compile(document).archive);
  return describeOperation(opened, opened.operations[0]);
}

test.each([
  [{ anyOf: [{}, { type: "null" }] }, "unknown | null"],
  [{ type: "string", anyOf: [{ format: "ipv4" }, { format: "ipv6" }] }, "string"],
  [
    { type: "string", description: `${"Long. ".repeat(60)}It must be base64 encoded.` },
    "; It must be base64 encoded */",
  ],
  [{ type: "string", format: "byte" }, "string /* base64 */"],
  [
    { anyOf: [{ type: "integer", minimum: 1, maximum: 9 }, { type: "null" }], default: 5 },
    "/* default 5; min 1; max 9 */",
  ],
  [
    { type: "string", maxLength: 20, examples: ["0 * * * *"] },
    "/* max length 20; e.g. '0 * * * *' */",
  ],
])("the field %j is shown with %s", (field, shown) => {
  const body = /field\?: (.*)\}\}\)/.exec(
    signatureOf({ requestBody: json({ properties: { field } }) }),
  );
  expect(body?.[1].slice(-shown.length)).toBe(shown);
});

test.each([
  [{ 200: { content: { "text/csv": { schema: { type: "array" } } } } }, "string"],
  [{ 200: { content: { "application/zip": { schema: { type: "object" } } } } }, "Uint8Array"],
  [{ 200: {}, 201: json({ type: "number" }), 204: {} }, "number | null"],
  [{ default: { description: "Unexpected error", ...json({ type: "string" }) } }, "unknown"],
  [{ 200: json({ type: "string", nullable: true }) }, "string | null"],
])("the responses %j give the result %s", (responses, type) => {
  expect(signatureOf({ responses })).toContain(`{result: ${type}}`);
});

test.each([
  [{ propertyName: "kind" }, "Cat", "Dog"],
  [
    { propertyName: "kind", mapping: { cat: "#/components/schemas/Cat", dog: "Dog" } },
    "cat",
    "dog",
  ],
])("the subtypes of the discriminator %j are shown", (discriminator, cat, dog) => {
  const ref = (name: string) => ({ $ref: `#/components/schemas/${name}` });
  const subtype = (field: string) => ({
    allOf: [ref("Pet"), { properties: { [field]: { type: "number" } } }],
  });
  const schemas = {
    Pet: { discriminator, properties: { kind: { type: "string" }, name: { type: "string" } } },
    Cat: subtype("lives"),
    Dog: subtype("tricks"),
  };
  expect(signatureOf({ requestBody: json(ref("Pet")) }, schemas)).toContain(
    `{name?: string} & ({kind: '${cat}'; lives?: number} | {kind: '${dog}'; tricks?: number})`,
  );
  expect(signatureOf({ requestBody: json(ref("Cat")) }, schemas)).not.toContain("tricks");
});

test("each kind of patch is offered, the default first", () => {
  const kinds = ["json-patch", "merge-patch", "strategic-merge-patch"];
  const content = Object.fromEntries(kinds.map((kind) => [`application/${kind}+json`, {}]));
  expect(signatureOf({ requestBody: { content } })).toMatch(
    /contentType\?: '\w+\/merge-patch\S+ \| \S+json-patch\S+ \| \S+strategic.*replaces arrays/,
  );
});
