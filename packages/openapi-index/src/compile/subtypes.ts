import { discriminatorOf } from "../describe/flatten.ts";
import { asArray, asObject, asText, isObject, type JsonObject } from "../json.ts";
import { isRef, type Refs } from "./refs.ts";

/**
 * Finds the subtypes of a schema with a discriminator. A parent names them only in strings, or not
 * at all, so a reader that follows links would never come to them.
 */
export function subtypeFinder(document: JsonObject, refs: Refs) {
  const home = document.swagger ? "#/definitions/" : "#/components/schemas/";
  const schemas = asObject(document.definitions ?? asObject(document.components).schemas);
  const children = new Map<unknown, [value: string, name: string][]>();
  for (const [name, schema] of Object.entries(schemas)) {
    const { allOf, "x-discriminator-value": value } = asObject(schema);
    for (const parent of asArray(allOf)
      .filter(isRef)
      .map(({ $ref }) => refs.target($ref))) {
      children.set(parent, [...(children.get(parent) ?? []), [asText(value) || name, name]]);
    }
  }

  /** A `$ref` to each subtype, by the value that selects it. */
  return (schema: unknown): JsonObject | undefined => {
    if (!isObject(schema) || !discriminatorOf(schema)) return undefined;
    const mapped = Object.entries(asObject(asObject(schema.discriminator).mapping));
    const found = mapped.length > 0 ? mapped : (children.get(schema) ?? []);
    const refTo = (name: string) => ({ $ref: name.includes("/") ? name : home + name });
    if (found.length === 0) return undefined;
    return Object.fromEntries(found.map(([value, name]) => [value, refTo(asText(name))]));
  };
}
