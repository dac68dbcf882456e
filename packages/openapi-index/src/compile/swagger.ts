import { asArray, asObject, asText, type JsonObject } from "../json.ts";
import type { Refs } from "./refs.ts";

// Swagger 2 is rewritten to the shape of OpenAPI 3, so that one script works on every API.

const COLLECTION_FORMATS: Record<string, JsonObject> = {
  csv: { style: "form", explode: false },
  multi: { style: "form", explode: true },
  ssv: { style: "spaceDelimited", explode: false },
  // OpenAPI 3 dropped this one, so it has no official name.
  tsv: { style: "tabDelimited", explode: false },
  pipes: { style: "pipeDelimited", explode: false },
};

export function upgradeRoot(document: JsonObject): JsonObject {
  const { swagger, host, basePath, schemes, consumes, produces, ...rest } = document;
  const { definitions, parameters, responses, securityDefinitions, ...kept } = rest;
  const offered = asArray(schemes);
  const scheme = offered.includes("http") && !offered.includes("https") ? "http" : "https";
  return {
    openapi: "3.0.3",
    ...kept,
    servers: [{ url: `${host ? `${scheme}://${host}` : ""}${asText(basePath)}` || "/" }],
    components: { schemas: definitions ?? {}, securitySchemes: securityDefinitions },
  };
}

/** `operation.parameters` must already be resolved, and include those of its path item. */
export function upgradeOperation(
  operation: JsonObject,
  document: JsonObject,
  refs: Refs,
): JsonObject {
  const { consumes = document.consumes, produces = document.produces, ...kept } = operation;
  const parameters = asArray(operation.parameters).map(asObject);
  const responses = Object.entries(asObject(operation.responses)).map(([status, value]) => {
    const { schema, ...response } = asObject(refs.follow(value));
    return [status, schema ? { ...response, content: content(produces, schema) } : response];
  });
  return {
    ...kept,
    parameters: parameters
      .filter((parameter) => parameter.in !== "body" && parameter.in !== "formData")
      .map(upgradeParameter),
    requestBody: requestBody(parameters, consumes),
    responses: Object.fromEntries(responses),
  };
}

function upgradeParameter(parameter: JsonObject): JsonObject {
  const { name, in: place, required, description, collectionFormat, ...schema } = parameter;
  const style = schema.type === "array" && COLLECTION_FORMATS[asText(collectionFormat) || "csv"];
  if (schema.type === "file") Object.assign(schema, { type: "string", format: "binary" });
  return { name, in: place, required, description, ...style, schema };
}

function requestBody(parameters: JsonObject[], consumes: unknown): JsonObject | undefined {
  const body = parameters.find((parameter) => parameter.in === "body");
  if (body) {
    const { description, required, schema } = body;
    return { description, required, content: content(consumes, schema) };
  }
  const declared = parameters.filter((parameter) => parameter.in === "formData");
  if (declared.length === 0) return undefined;
  const multipart =
    declared.some((field) => field.type === "file") ||
    asArray(consumes)[0] === "multipart/form-data";
  const fields = declared.map(upgradeParameter);
  const byName = (pick: (field: JsonObject) => unknown) =>
    Object.fromEntries(fields.map((field) => [field.name, pick(field)]));
  const required = fields.filter((field) => field.required).map((field) => field.name);
  const properties = byName(({ schema, description }) => ({ ...asObject(schema), description }));
  return {
    required: required.length > 0,
    content: {
      [multipart ? "multipart/form-data" : "application/x-www-form-urlencoded"]: {
        schema: { type: "object", properties, required },
        encoding: byName(({ style, explode }) => style && { style, explode }),
      },
    },
  };
}

function content(mediaTypes: unknown, schema: unknown): JsonObject {
  const types = asArray(mediaTypes).length > 0 ? asArray(mediaTypes) : ["application/json"];
  return Object.fromEntries(types.map((type) => [type, { schema }]));
}
