import type { Archive, Operation } from "../archive.ts";
import { asArray, asObject, clip, firstSentence, type JsonObject, plainText } from "../json.ts";
import {
  chooseMedia,
  isFormType,
  isJsonType,
  opaqueTypes,
  preferredMedia,
  typesOf,
} from "../media.ts";
import { flatten } from "./flatten.ts";
import { literal } from "./notes.ts";
import { type Parts, partsOf, propertiesNamed } from "./parts.ts";
import { type Direction, type TypeOptions, typeOf } from "./type.ts";

/** How a script reaches an API. */
export interface Client {
  /** Such as `apis.shop`. */
  name: string;
  /** The expression for each of its variables, such as `zoneId`. */
  variables: Record<string, string>;
  /** The header and query parameters that the host sets, in lower case. */
  supplied: string[];
}

const PLAIN_CLIENT: Client = { name: "api", variables: {}, supplied: [] };
/** Characters. */
const MAX_LENGTH = { title: 200, detail: 800, example: 300 };
const OPAQUE_BODY = "string | Uint8Array";

function typeOptions(archive: Archive, direction: Direction): TypeOptions {
  const nameOf = (schema: object) =>
    archive.refOf(schema)?.split(/[/.]/).at(-1)?.replace(/\W/g, "_");
  return { direction, nameOf };
}

/** An operation as the TypeScript signature of the call that makes it. */
export function describeOperation(archive: Archive, operation: Operation, client = PLAIN_CLIENT) {
  const definition = archive.definition(operation);
  const parts = partsOf(definition, client.supplied);
  const input = typeOptions(archive, "request");
  const group = (name: "query" | "headers") => {
    const mark = asArray(parts[name]?.required).length > 0 ? "" : "?";
    return parts[name] ? [`${name}${mark}: ${typeOf(parts[name], input)}`] : [];
  };
  const members = [
    `method: '${operation.method}'`,
    ...pathMembers(operation.path, parts.params, client, input),
    ...group("query"),
    ...group("headers"),
    ...bodyMembers(definition.requestBody, operation.method, input),
  ];
  const output = typeOptions(archive, "response");
  const paging = parts.result_info ? `; result_info: ${typeOf(parts.result_info, output)}` : "";
  const warning = definition.deprecated ? "// Deprecated\n" : "";
  return `${warning}${heading(operation.summary, definition.description)}${exampleOf(definition.requestBody)}\n${client.name}.request({${members.join(", ")}}): {result: ${typeOf(parts.result, output)}${paging}}`;
}

/** One input or output at length, named as in `body.items.price`. The first name may be left out. */
export function describeField(archive: Archive, operation: Operation, field: string): string {
  const parts = partsOf(archive.definition(operation), []);
  const names = field.replace(/\[\d*\]|\?/g, "").split(".");
  const roots: (keyof Parts)[] = ["body", "query", "params", "headers", "result", "result_info"];
  for (const root of roots.filter((one) => parts[one])) {
    const below = names[0] === root ? names.slice(1) : names;
    // A query parameter can have a dot in its own name.
    const found = [below, [below.join(".")]]
      .map((steps) =>
        steps.reduce((schemas, name) => propertiesNamed(name, schemas), [parts[root]]),
      )
      .find((schemas) => schemas.length > 0);
    if (!found) continue;
    const direction = root.startsWith("result") ? "response" : "request";
    const type = typeOf({ anyOf: found }, { ...typeOptions(archive, direction), atLength: true });
    const meaning = clip(plainText(flatten(found[0]).description), MAX_LENGTH.detail);
    return `${meaning && `// ${meaning}\n`}${[root, ...below].join(".")}: ${type}`;
  }
  throw new Error(
    `${operation.method} ${operation.path} has no field ${field}. Name each step, as in "body.items.price" or "result.data".`,
  );
}

/** A comment with the summary, then whatever the description adds to it. */
export function heading(summary: string, description: unknown): string {
  const title = firstSentence(summary, MAX_LENGTH.title);
  const text = plainText(description);
  const repeats = firstSentence(text, Infinity).replace(/\.$/, "") === title.replace(/\.$/, "");
  const detail = repeats ? text.slice(title.length).replace(/^[.\s]+/, "") : text;
  return `// ${title}${detail && `\n// ${clip(detail, MAX_LENGTH.detail)}`}`;
}

function exampleOf(requestBody: unknown): string {
  const { example, examples, schema } = preferredMedia(requestBody)?.media ?? {};
  const value =
    example ?? asObject(Object.values(asObject(examples))[0]).value ?? flatten(schema).example;
  return value ? `\n// For example, body: ${clip(JSON.stringify(value), MAX_LENGTH.example)}` : "";
}

/** The client's own variables are written into the path, and the others left to `params`. */
function pathMembers(path: string, declared: unknown, client: Client, options: TypeOptions) {
  const properties: JsonObject = {};
  const template = path.replace(/\{([^}]+)\}/g, (placeholder, name: string) => {
    const variable = name.replace(/_id(entifier)?$/, "Id");
    if (Object.hasOwn(client.variables, variable)) return `\${${client.variables[variable]}}`;
    properties[name] = propertiesNamed(name, [declared])[0] ?? { type: "string" };
    return placeholder;
  });
  const required = Object.keys(properties);
  return [
    `path: ${template === path ? literal(path) : `\`${template}\``}`,
    ...(required.length > 0 ? [`params: ${typeOf({ properties, required }, options)}`] : []),
  ];
}

function bodyMembers(requestBody: unknown, method: string, options: TypeOptions): string[] {
  const body = chooseMedia(requestBody, "object", method);
  if (!body) return [];
  const type = typeOf(body.media.schema, options);
  const required = asObject(requestBody).required;
  if (!required && type === "object" && flatten(body.media.schema).additionalProperties === false) {
    return [];
  }
  const opaque = opaqueTypes(requestBody);
  const isOpaque = opaque.includes(body.type);
  const shown = isOpaque && /^(string|Uint8Array|unknown)$/.test(type) ? OPAQUE_BODY : type;
  const other =
    !isOpaque && opaque.length > 0
      ? ` | ${OPAQUE_BODY} /* as ${opaque[0]?.replace("*/*", "any type")} */`
      : "";
  const member = `body${required ? "" : "?"}: ${shown}${other}`;
  // Kinds of patch differ in what they do to an array, so an agent must know that it has a choice.
  const patches = typesOf(requestBody).filter((one) => /patch\+json/.test(one));
  if (patches.length > 1) {
    const all = [...new Set([body.type, ...patches])].map(literal).join(" | ");
    const note = /\/merge-patch/.test(body.type) ? ", which replaces arrays whole" : "";
    return [`contentType?: ${all} /* for an object the default is the first${note} */`, member];
  }
  // A script writes a form as it writes JSON, and the host encodes it.
  const isPlain = isJsonType(body.type) || isFormType(body.type);
  return isPlain ? [member] : [`contentType?: ${literal(body.type)}`, member];
}
