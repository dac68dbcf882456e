import { API_BASE_PATH } from "@selvedge/contract/api";
import { z } from "zod";
import { fieldsOf } from "./input.ts";
import type { Feature, Operation } from "./operation.ts";

const problems = z.array(
  z.object({
    code: z.int(),
    message: z.string(),
    source: z.object({ pointer: z.string() }).optional(),
  }),
);

function envelope(result: z.ZodType, info?: z.ZodType) {
  return z.object({
    success: z.boolean(),
    errors: problems,
    messages: z.array(z.unknown()),
    result,
    ...(info && { result_info: info }),
  });
}

/** The OpenAPI 3.1 document of the given features. */
export function describeApi(features: Feature[]): object {
  const schemas: Record<string, unknown> = {};

  /** A recursive schema refers to its own root and `$defs`, so it must have a place of its own. */
  function json(name: string, schema: z.ZodType, io: "input" | "output") {
    const { $schema: _, ...converted } = z.toJSONSchema(schema, { io, unrepresentable: "any" });
    const text = JSON.stringify(converted);
    if (!text.includes('"$ref":"#')) return { "application/json": { schema: converted } };
    const $ref = `#/components/schemas/${name}`;
    schemas[name] = JSON.parse(text.replaceAll('"$ref":"#', `"$ref":"${$ref}`));
    return { "application/json": { schema: { $ref } } };
  }

  function describe(operation: Operation, tag: string) {
    const { id, summary, description, scope, body, upload, result, download } = operation;
    const accepted = { ...(body && json(`${id}-body`, body, "input")), ...rawContent(upload) };
    const produced = {
      ...rawContent(download),
      ...(result && json(`${id}-response`, envelope(result, operation.resultInfo), "output")),
    };
    return {
      operationId: id,
      tags: [tag],
      summary,
      description,
      ...(scope && { [typeof scope === "string" ? "x-scope" : "x-scopes"]: scope }),
      parameters: parametersOf(operation),
      requestBody: (body || upload) && { required: true, content: accepted },
      responses: {
        ...(result || download
          ? { 200: { description: "Success", content: produced } }
          : { 204: { description: "Success, with no content" } }),
        default: { $ref: "#/components/responses/Failure" },
      },
    };
  }

  const paths: Record<string, Record<string, unknown>> = {};
  for (const { name, operations } of features) {
    for (const operation of operations) {
      const method = operation.method.toLowerCase();
      paths[operation.path] = { ...paths[operation.path], [method]: describe(operation, name) };
    }
  }
  const failure = json("failure", envelope(z.unknown()), "output");
  return {
    openapi: "3.1.0",
    info: { title: "Selvedge", version: "4" },
    servers: [{ url: API_BASE_PATH }],
    security: [{ token: [] }],
    paths,
    components: {
      schemas,
      responses: { Failure: { description: "Failure, with its causes", content: failure } },
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
    },
  };
}

function parametersOf({ path, params, query }: Operation) {
  const declared = fieldsOf(params);
  const inPath = [...path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: declared.find((field) => field.name === name)?.schema ?? { type: "string" },
  }));
  const inQuery = fieldsOf(query).map((field) => ({ ...field, in: "query" }));
  return [...inPath, ...inQuery].map(({ schema: { description, ...schema }, ...parameter }) => ({
    ...parameter,
    description,
    schema,
  }));
}

function rawContent(types: Record<string, string> = {}) {
  return Object.fromEntries(
    Object.entries(types).map(([type, description]) => [
      type,
      { schema: { ...rawShape(type), description } },
    ]),
  );
}

function rawShape(type: string) {
  if (type === "application/json") return { type: "object" };
  return type.startsWith("text/") ? { type: "string" } : { type: "string", format: "binary" };
}
