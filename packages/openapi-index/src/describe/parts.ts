import { asArray, asObject, asText, isObject, type JsonObject } from "../json.ts";
import { preferredMedia } from "../media.ts";
import { flatten } from "./flatten.ts";

/** An operation's inputs and outputs as schemas, under the names that a script knows them by. */
export interface Parts {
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
    return [asText(one.name), { ...schema, readOnly: false, description }];
  });
  const required = shown.filter((one) => one.required).map((one) => one.name);
  return { properties: Object.fromEntries(properties), required };
}

/** Without Cloudflare's envelope, which the host takes off. */
function resultParts(responses: JsonObject): Pick<Parts, "result" | "result_info"> {
  const status = Object.keys(responses).find((code) => code.startsWith("2")) ?? "default";
  const schema =
    status === "204" ? { type: "null" } : preferredMedia(responses[status])?.media.schema;
  const envelope = [schema, ...variantsOf(schema)]
    .map((one) => asObject(flatten(one).properties))
    .find((properties) => "success" in properties && "result" in properties);
  const paging = flatten(envelope?.result_info).properties ? envelope?.result_info : undefined;
  return { result: envelope ? envelope.result : schema, result_info: paging };
}

const variantsOf = (schema: unknown) => asArray(flatten(schema).oneOf ?? flatten(schema).anyOf);

/** The schemas of a property, looked for through arrays and in every variant of a union. */
export function propertiesNamed(name: string, schemas: unknown[]): unknown[] {
  const holders = new Set(schemas.filter(isObject));
  for (const holder of holders) {
    for (const inner of [flatten(holder).items, ...variantsOf(holder)]) {
      if (isObject(inner)) holders.add(inner);
    }
  }
  return [...holders]
    .map((holder) => asObject(flatten(holder).properties))
    .flatMap((properties) => (Object.hasOwn(properties, name) ? [properties[name]] : []));
}
