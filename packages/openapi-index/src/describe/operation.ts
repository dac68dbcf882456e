import type { Archive, Operation } from "../archive.ts";
import { asArray, asObject, asText, firstSentence, type JsonObject, plainText } from "../json.ts";
import { isJsonType, opaqueTypes, preferredMedia } from "../media.ts";
import { flatten } from "./flatten.ts";
import { type TypeOptions, typeOf } from "./type.ts";

/** Characters. Inputs get more room than results, which can be looked at after the call. */
const BUDGET = { title: 200, detail: 800, input: 2400, result: 500 };
const OPAQUE_BODY = "string | Uint8Array";

/**
 * An operation as the TypeScript signature of the call that makes it.
 * `client` is the name under which the caller knows the API.
 */
export function describeOperation(archive: Archive, operation: Operation, client = "api"): string {
  const definition = archive.definition(operation);
  const nameOf = (schema: object) => archive.refOf(schema)?.split("/").at(-1)?.replace(/\W/g, "_");
  const input: TypeOptions = { direction: "request", budget: BUDGET.input, nameOf };
  const parameters = asArray(definition.parameters).map(asObject);
  const members = [
    `method: "${operation.method}"`,
    `path: ${pathTemplate(operation.path, parameters, input)}`,
    parameterGroup("query", "query", parameters, input),
    parameterGroup("headers", "header", parameters, input),
    ...bodyMembers(definition.requestBody, input),
  ].filter(Boolean);
  const result = resultType(definition, { direction: "response", budget: BUDGET.result, nameOf });
  return `${heading(operation.summary, definition)}\n${client}.request({${members.join(", ")}}): {result: ${result}}`;
}

/** The summary, then whatever the description adds to it. */
function heading(summary: string, definition: JsonObject): string {
  const title = firstSentence(summary, BUDGET.title);
  const description = plainText(definition.description);
  const rest = description.startsWith(title) ? description.slice(title.length) : description;
  const detail = rest.replace(/^[.\s]+/, "");
  const shown = detail.length > BUDGET.detail ? `${detail.slice(0, BUDGET.detail)}…` : detail;
  return `// ${definition.deprecated ? "Deprecated. " : ""}${title}${shown && `\n// ${shown}`}`;
}

function pathTemplate(path: string, parameters: JsonObject[], options: TypeOptions): string {
  if (!path.includes("{")) return JSON.stringify(path);
  const template = path.replace(/\{([^}]+)\}/g, (_, name: string) => {
    const schema = parameters.find((one) => one.in === "path" && one.name === name)?.schema;
    return flatten(schema).enum ? `\${${name}: ${typeOf(schema, options)}}` : `\${${name}}`;
  });
  return `\`${template}\``;
}

function parameterGroup(
  label: string,
  place: string,
  parameters: JsonObject[],
  options: TypeOptions,
): string {
  const group = parameters.filter((parameter) => parameter.in === place);
  if (group.length === 0) return "";
  const required = group.filter((one) => one.required).map((one) => one.name);
  const properties = Object.fromEntries(
    group.map((one) => {
      const schema = flatten(one.schema ?? preferredMedia(one)?.media.schema);
      return [
        asText(one.name),
        { ...schema, readOnly: false, description: one.description ?? schema.description },
      ];
    }),
  );
  return `${label}${required.length > 0 ? "" : "?"}: ${typeOf({ properties, required }, options)}`;
}

function bodyMembers(requestBody: unknown, options: TypeOptions): string[] {
  const body = preferredMedia(requestBody);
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
  return isJsonType(body.type) ? [member] : [`contentType?: "${body.type}"`, member];
}

function resultType(definition: JsonObject, options: TypeOptions): string {
  const responses = asObject(definition.responses);
  const status = Object.keys(responses).find((code) => code.startsWith("2")) ?? "default";
  const body = preferredMedia(responses[status]);
  if (!body) return status === "204" ? "null" : "unknown";
  const variants = asArray(flatten(body.media.schema).oneOf ?? flatten(body.media.schema).anyOf);
  const envelope = [body.media.schema, ...variants]
    .map((schema) => asObject(flatten(schema).properties))
    .find((properties) => "success" in properties && "result" in properties);
  if (!envelope) return typeOf(body.media.schema, options);
  const paging = envelope.result_info
    ? `; result_info: ${typeOf(envelope.result_info, options)}`
    : "";
  return typeOf(envelope.result, options) + paging;
}
