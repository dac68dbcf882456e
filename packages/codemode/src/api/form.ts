import { isObject, isStringSchema, type JsonObject } from "@selvedge/openapi-index";
import { refuseBytes, writeJson } from "../json.ts";
import { MAX_FORM_DEPTH } from "../limits.ts";

const DELIMITERS: Record<string, string> = {
  form: ",",
  spaceDelimited: " ",
  tabDelimited: "\t",
  pipeDelimited: "|",
};

type Pair = [name: string, value: string];

/**
 * Fields as the pairs of a query or a form. `declared` gives a field's OpenAPI `style` and
 * `explode`. Without them an array repeats its name, and anything nested uses brackets.
 */
export function formPairs(fields: JsonObject, declared: (name: string) => JsonObject): Pair[] {
  return Object.entries(fields).flatMap(([name, value]): Pair[] => {
    const { style, explode, content, schema } = declared(name);
    const holdsObjects = isStringSchema(schema) && [value].flat().some(isNested);
    if (isNested(value) && (content || holdsObjects)) return [[name, writeJson(value)]];
    if (style === "deepObject") return bracketed(name, value, 0);
    if (Array.isArray(value) && !value.some(isNested)) {
      const items = value.filter((item) => item !== undefined && item !== null).map(scalar);
      const joined = explode === false || (explode === undefined && style && style !== "form");
      if (!joined || items.length === 0) return items.map((item) => [name, item]);
      return [[name, items.join(DELIMITERS[String(style)] ?? ",")]];
    }
    if (style === "form" && isObject(value) && isNested(value)) {
      const pairs = formPairs(value, () => ({}));
      return explode === false ? [[name, pairs.flat().join(",")]] : pairs;
    }
    return bracketed(name, value, 0);
  });
}

const isNested = (value: unknown): value is object =>
  typeof value === "object" && value !== null && !(value instanceof Date);

export const scalar = (value: unknown): string =>
  value instanceof Date ? value.toISOString() : String(value);

function bracketed(name: string, value: unknown, depth: number): Pair[] {
  if (value === undefined || value === null) return [];
  if (!isNested(value)) return [[name, scalar(value)]];
  refuseBytes(name, value);
  if (depth >= MAX_FORM_DEPTH)
    throw new Error(`${name} nests deeper than ${MAX_FORM_DEPTH} levels`);
  return Object.entries(value).flatMap(([key, item]) =>
    bracketed(`${name}[${key}]`, item, depth + 1),
  );
}
