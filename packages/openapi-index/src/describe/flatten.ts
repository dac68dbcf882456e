import { asArray, asObject, type JsonObject } from "../json.ts";

const flattened = new WeakMap<JsonObject, JsonObject>();

/** A schema with its `allOf` parts merged in. Properties stay unmerged until they are shown. */
export function flatten(value: unknown): JsonObject {
  const schema = asObject(value);
  if (!Array.isArray(schema.allOf)) return schema;
  const known = flattened.get(schema);
  if (known) return known;
  const { allOf, ...own } = schema;
  // A schema that includes itself finds this, and stops.
  flattened.set(schema, own);
  const merged = [...allOf.map(flatten), own].reduce(merge, {});
  flattened.set(schema, merged);
  return merged;
}

function merge(base: JsonObject, part: JsonObject): JsonObject {
  const merged = { ...base, ...part };
  merged.required = [...asArray(base.required), ...asArray(part.required)];
  if (base.properties && part.properties) {
    const properties = new Map(Object.entries(asObject(base.properties)));
    for (const [name, schema] of Object.entries(asObject(part.properties))) {
      properties.set(
        name,
        properties.has(name) ? { allOf: [properties.get(name), schema] } : schema,
      );
    }
    merged.properties = Object.fromEntries(properties);
  }
  return merged;
}
