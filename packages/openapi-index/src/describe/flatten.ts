import { SUBTYPES } from "../format.ts";
import { asArray, asObject, asText, type JsonObject } from "../json.ts";

const flattened = new WeakMap<JsonObject, JsonObject>();
const selected = new WeakMap<JsonObject, unknown[]>();

/** A schema with its `allOf` parts merged in. Properties stay unmerged until they are shown. */
export function flatten(value: unknown): JsonObject {
  const schema = asObject(value);
  if (!Array.isArray(schema.allOf)) return schema;
  const known = flattened.get(schema);
  if (known) return known;
  const { allOf, ...own } = schema;
  // A schema that includes itself finds this, and stops.
  flattened.set(schema, own);
  const merged = [...allOf.map((part) => inherited(part, allOf)), own].reduce(merge, {});
  flattened.set(schema, merged);
  return merged;
}

/** A subtype inherits its parent's fields, and not its parent's choice among subtypes. */
function inherited(part: unknown, heirsParts: unknown[]): JsonObject {
  const parent = flatten(part);
  const { oneOf, anyOf, [SUBTYPES]: subtypes, ...fields } = parent;
  const heirs = [...asArray(oneOf ?? anyOf), ...Object.values(asObject(subtypes))];
  return heirs.some((heir) => asObject(heir).allOf === heirsParts) ? fields : parent;
}

/** The name of the property that selects a subtype, or an empty string. */
export const discriminatorOf = ({ discriminator }: JsonObject): string =>
  asText(discriminator) || asText(asObject(discriminator).propertyName);

/** The schemas of which a value follows one. Each subtype has the value that selects it. */
export function variantsOf(value: unknown): unknown[] {
  const schema = flatten(value);
  const listed = asArray(schema.oneOf ?? schema.anyOf);
  const subtypes = Object.entries(asObject(schema[SUBTYPES]));
  if (subtypes.length === 0) return listed;
  const name = discriminatorOf(schema);
  const known = selected.get(schema) ?? [
    ...subtypes.map(([selector, subtype]) => {
      // A parent may be one of its own subtypes.
      const { [SUBTYPES]: _, ...own } = flatten(subtype);
      return merge(own, { properties: { [name]: { const: selector } }, required: [name] });
    }),
    ...listed.filter((variant) => !subtypes.some(([, subtype]) => subtype === variant)),
  ];
  selected.set(schema, known);
  return known;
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
