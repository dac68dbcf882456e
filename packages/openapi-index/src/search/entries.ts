import {
  asArray,
  asObject,
  asText,
  firstSentence,
  isObject,
  type JsonObject,
  plainText,
} from "../json.ts";
import { preferredMedia } from "../media.ts";
import type { Entry } from "./build.ts";
import { type Action, actionOf } from "./vocabulary.ts";

/** Characters. */
const MAX_LENGTH = { lead: 200, description: 1000, note: 160 };
const MAX_FIELDS = 80;
const MAX_VALUES = 30;
/** Many APIs wrap a body's fields in one object, such as `data` or `spec`. */
const FIELD_DEPTH = 2;

const METHOD_ACTIONS: Record<string, Action> = {
  POST: "create",
  PUT: "update",
  PATCH: "update",
  DELETE: "delete",
};
const ON_CALLER = /\/(me|self|whoami)\b|^\/user(\/|$)|\b(authenticated|current|logged.in) user/i;

type Follow = (value: unknown) => unknown;

export function operationEntry(
  { method, path, definition }: { method: string; path: string; definition: JsonObject },
  follow: Follow,
): Entry {
  const summary = asText(definition.summary);
  const all = path
    .replace(/\.json$/, "")
    .split("/")
    .filter(Boolean);
  const segments = all.filter((part) => !/^(api|v\d+\w*)$|\{/.test(part));
  const onItem = all.at(-1)?.endsWith("}") ?? false;
  // The summary's verb beats the method: some APIs update by POST, and create by PUT.
  const write = actionOf(summary) ?? (method === "POST" && onItem ? "update" : undefined);
  const fallback = METHOD_ACTIONS[method];
  const description = plainText(definition.description);
  const query = asArray(definition.parameters)
    .map(asObject)
    .filter((one) => one.in === "query");
  return {
    action: fallback ? (write ?? fallback) : onItem ? "read" : "list",
    onCaller: ON_CALLER.test(path) || ON_CALLER.test(summary),
    deprecated: definition.deprecated === true,
    depth: all.length,
    subject: segments.at(-1) ?? "",
    context: segments.slice(0, -1).join(" "),
    summary,
    lead: [
      ...asArray(definition.tags),
      definition.operationId,
      description.slice(0, MAX_LENGTH.lead),
    ].join(" "),
    ...inputsOf(preferredMedia(follow(definition.requestBody))?.media.schema, follow),
    rest: [
      description.slice(MAX_LENGTH.lead, MAX_LENGTH.description),
      ...query.map(({ name }) => name),
    ].join(" "),
  };
}

/** The entry for anything with a name and a JSON Schema for its input, such as an MCP tool. */
export function toolEntry(
  group: string,
  tool: { name: string; summary: string; description?: string; inputSchema?: unknown },
): Entry {
  const description = plainText(tool.description);
  return {
    action: actionOf(tool.name) ?? actionOf(tool.summary) ?? null,
    onCaller: ON_CALLER.test(tool.summary),
    deprecated: false,
    depth: 3,
    subject: tool.name,
    context: "",
    summary: tool.summary,
    lead: `${group} ${description.slice(0, MAX_LENGTH.lead)}`,
    ...inputsOf(tool.inputSchema, (value) => value),
    rest: description.slice(MAX_LENGTH.lead, MAX_LENGTH.description),
  };
}

/** Many tasks are one field of a general update, or one value of that field. */
function inputsOf(body: unknown, follow: Follow): Pick<Entry, "inputs" | "inputNotes"> {
  const [inputs, notes]: [unknown[], string[]] = [[], []];
  const holders = [{ parts: partsOf(body, follow), depth: 1 }];
  for (const { parts, depth } of holders) {
    for (const [name, field] of parts.flatMap((part) =>
      Object.entries(asObject(part.properties)),
    )) {
      if (notes.length === MAX_FIELDS) break;
      const inner = partsOf(field, follow);
      if (inner.some(({ readOnly }) => readOnly)) continue;
      const values = inner.flatMap((part) => [...asArray(part.enum), part.const]);
      inputs.push(
        name,
        ...values.filter((value) => typeof value === "string").slice(0, MAX_VALUES),
      );
      notes.push(
        firstSentence(inner.find((part) => part.description)?.description, MAX_LENGTH.note),
      );
      if (depth < FIELD_DEPTH) holders.push({ parts: inner, depth: depth + 1 });
    }
  }
  return { inputs: inputs.join(" "), inputNotes: notes.join(" ") };
}

/** A schema, with every schema that it combines or lists. */
function partsOf(schema: unknown, follow: Follow): JsonObject[] {
  const written = new Set([schema]);
  const parts: JsonObject[] = [];
  for (const value of written) {
    const part = follow(value);
    if (!isObject(part)) continue;
    parts.push(part);
    const members = [part.allOf, part.oneOf, part.anyOf].flatMap(asArray);
    for (const inner of [part.items, ...members]) written.add(inner);
  }
  return parts;
}
