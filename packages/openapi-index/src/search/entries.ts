import { asArray, asObject, asText, type JsonObject, plainText } from "../json.ts";
import type { Entry } from "./build.ts";
import { type Action, actionOf } from "./vocabulary.ts";

const MAX_DESCRIPTION_LENGTH = 600;
const MAX_FIELDS = 60;

const METHOD_ACTIONS: Record<string, Action> = {
  POST: "create",
  PUT: "update",
  PATCH: "update",
  DELETE: "delete",
};

type Follow = (value: unknown) => unknown;

export function operationEntry(
  { method, path, definition }: { method: string; path: string; definition: JsonObject },
  follow: Follow,
): Entry {
  const summary = asText(definition.summary);
  const segments = path.split("/").filter((part) => part && !/^v\d+$|\{/.test(part));
  const onItem = path.endsWith("}");
  // The summary's verb beats the method: some APIs update by POST, and create by PUT.
  const write = actionOf(summary) ?? (method === "POST" && onItem ? "update" : undefined);
  const [media] = Object.values(asObject(asObject(follow(definition.requestBody)).content));
  const parameters = asArray(definition.parameters).map(asObject);
  const fields = [
    ...parameters.filter((one) => one.in === "query").map((one) => asText(one.name)),
    ...fieldNames(asObject(media).schema, follow, 3),
  ];
  const fallback = METHOD_ACTIONS[method];
  return {
    action: fallback ? (write ?? fallback) : onItem ? "read" : "list",
    subject: segments.at(-1) ?? "",
    context: segments.slice(0, -1).join(" "),
    summary,
    labels: [...asArray(definition.tags), definition.operationId].join(" "),
    description: plainText(definition.description).slice(0, MAX_DESCRIPTION_LENGTH),
    fields: [...new Set(fields)].slice(0, MAX_FIELDS).join(" "),
    deprecated: definition.deprecated === true,
  };
}

/** The entry for anything with a name and a JSON Schema for its input, such as an MCP tool. */
export function toolEntry(
  group: string,
  tool: { name: string; summary: string; description?: string; inputSchema?: unknown },
): Entry {
  return {
    action: actionOf(tool.name) ?? actionOf(tool.summary),
    subject: tool.name,
    context: group,
    summary: tool.summary,
    labels: "",
    description: plainText(tool.description).slice(0, MAX_DESCRIPTION_LENGTH),
    fields: fieldNames(tool.inputSchema, (value) => value, 1).join(" "),
    deprecated: false,
  };
}

function fieldNames(value: unknown, follow: Follow, depth: number): string[] {
  const schema = asObject(follow(value));
  const parts = depth > 0 ? [schema.allOf, schema.oneOf, schema.anyOf].flatMap(asArray) : [];
  return [
    ...Object.keys(asObject(schema.properties)),
    ...parts.flatMap((part) => fieldNames(part, follow, depth - 1)),
  ];
}
