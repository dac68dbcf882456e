import { asArray, asObject, asText, isObject, type JsonObject } from "../json.ts";
import { isJsonType, isTextType, preferredMedia } from "../media.ts";
import { flatten, variantsOf } from "./flatten.ts";

/** An operation's inputs and outputs as schemas, under the names that a script knows them by. */
export interface Parts {
  params: JsonObject | undefined;
  query: JsonObject | undefined;
  headers: JsonObject | undefined;
  body: unknown;
  result: unknown;
  result_info: unknown;
}

/** OpenAPI says that header parameters with these names are ignored. */
const IGNORED_HEADERS = ["accept", "content-type", "authorization"];

/** `supplied` has the parameters that the host sets, in lower case. They are left out. */
export function partsOf(definition: JsonObject, supplied: string[]): Parts {
  const parameters = asArray(definition.parameters).map(asObject);
  const within = (place: string) => parameters.filter((one) => one.in === place);
  const headers = [...within("header"), ...cookieHeader(within("cookie"))];
  return {
    params: asSchema(within("path"), []),
    query: asSchema(within("query"), supplied),
    headers: asSchema(headers, [...supplied, ...IGNORED_HEADERS]),
    body: preferredMedia(definition.requestBody)?.media.schema,
    ...resultParts(asObject(definition.responses)),
  };
}

/** A script sends its cookies as one header. */
function cookieHeader(cookies: JsonObject[]): JsonObject[] {
  if (cookies.length === 0) return [];
  const pairs = cookies.map(({ name, required }) => (required ? `${name}=…` : `[${name}=…]`));
  const required = cookies.some((cookie) => cookie.required);
  return [{ name: "cookie", required, description: pairs.join("; "), schema: { type: "string" } }];
}

function asSchema(parameters: JsonObject[], leftOut: string[]): JsonObject | undefined {
  const shown = parameters.filter(({ name }) => !leftOut.includes(asText(name).toLowerCase()));
  if (shown.length === 0) return undefined;
  const properties = shown.map((one) => {
    const schema = flatten(one.schema ?? preferredMedia(one)?.media.schema);
    const description = one.description ?? schema.description;
    const example = one.example ?? schema.example;
    return [asText(one.name), { ...schema, readOnly: false, description, example }];
  });
  const required = shown.filter((one) => one.required).map((one) => one.name);
  return { properties: Object.fromEntries(properties), required };
}

/** A response's body as a script gets it: only JSON is parsed, whatever the schema says. */
function bodyOf(status: string, response: unknown): unknown {
  if (status === "204") return { type: "null" };
  const { type, media } = preferredMedia(response) ?? {};
  if (!type || isJsonType(type) || type === "*/*") return media?.schema;
  return isTextType(type) ? { type: "string" } : { format: "binary" };
}

/** Without Cloudflare's envelope, which the host takes off. */
function resultParts(responses: JsonObject): Pick<Parts, "result" | "result_info"> {
  const successes = Object.keys(responses).filter((code) => code.startsWith("2"));
  const isError = /error|fail|problem/i.test(asText(asObject(responses.default).description));
  const statuses = successes.length > 0 || isError ? successes : ["default"];
  const all = [...new Set(statuses.flatMap((status) => bodyOf(status, responses[status]) ?? []))];
  const schema = all.length > 1 ? { anyOf: all } : all[0];
  const envelope = all
    .flatMap((one) => [one, ...variantsOf(one)])
    .map((one) => asObject(flatten(one).properties))
    .find((properties) => "success" in properties && "result" in properties);
  const paging = flatten(envelope?.result_info).properties ? envelope?.result_info : undefined;
  return { result: envelope ? envelope.result : schema, result_info: paging };
}

/** The schemas that a value may follow: these, and each variant and array item within them. */
export function readingsOf(schemas: unknown[]): JsonObject[] {
  const holders = new Set(schemas.filter(isObject));
  for (const holder of holders) {
    for (const inner of [flatten(holder).items, ...variantsOf(holder)]) {
      if (isObject(inner)) holders.add(inner);
    }
  }
  return [...holders].map(flatten);
}

/** The schemas of a property, looked for through arrays and in every variant of a union. */
export function propertiesNamed(name: string, schemas: unknown[]): unknown[] {
  return readingsOf(schemas)
    .map((holder) => asObject(holder.properties))
    .flatMap((properties) => (Object.hasOwn(properties, name) ? [properties[name]] : []));
}
