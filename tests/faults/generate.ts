/** Values that are wrong for most fields, or right in type and awkward in content. */
export const AWKWARD = [
  ...[
    null,
    true,
    0,
    -1,
    0.5,
    2 ** 53,
    1e308,
    [],
    [[]],
    [null],
    {},
    JSON.parse('{"__proto__":{"a":1}}'),
  ],
  ...["", " ", "\0", "\ud800", "é漢😀", "a\r\nb", "%", "%zz", "'\"\\", "../..", "*", "-1", "1e999"],
  ...[
    "__proto__",
    "constructor",
    "9999-12-31T23:59:59Z",
    "0000-01-01T00:00:00Z",
    "x".repeat(5_000),
  ],
];

/** What a field of this name needs, for a request to get past validation. */
const PLAUSIBLE = {
  expression: 'http.host eq "example.com"',
  scopes: ["zone:read"],
  hashes: ["7f".repeat(144)],
  ip: "192.0.2.1",
  query: "{ __typename }",
};

/** A value that fits a JSON Schema, as far as its types, choices and bounds go. */
export function sample(schema, random, name = "", depth = 0) {
  const pick = (choices) => choices[Math.floor(random() * choices.length)];
  const next = (inner, key = name) => sample(inner, random, key, depth + 1);
  if (Object.hasOwn(PLAUSIBLE, name)) return PLAUSIBLE[name];
  if (!schema || schema.$ref || depth > 8) return {};
  if ("const" in schema) return schema.const;
  if (schema.enum) return pick(schema.enum);
  if (schema.anyOf ?? schema.oneOf) return next(pick(schema.anyOf ?? schema.oneOf));
  switch (schema.type) {
    case "object":
      return Object.fromEntries(
        Object.entries(schema.properties ?? {})
          .filter(([key]) => schema.required?.includes(key) || random() < 0.3)
          .map(([key, inner]) => [key, next(inner, key)]),
      );
    case "array":
      return [next(schema.items)];
    case "integer":
    case "number":
      return (
        schema.default ??
        pick([Math.max(schema.minimum ?? 1, 1), Math.min(schema.maximum ?? 60, 60)])
      );
    case "boolean":
      return random() < 0.5;
    default:
      return schema.default ?? (schema.format === "date-time" ? "2099-01-01T00:00:00Z" : "name");
  }
}

/** A copy of `value` with one part, at any depth, replaced by something awkward. */
export function spoil(value, random) {
  const keys = typeof value === "object" && value !== null ? Object.keys(value) : [];
  if (keys.length === 0 || random() < 0.1) return AWKWARD[Math.floor(random() * AWKWARD.length)];
  const key = keys[Math.floor(random() * keys.length)];
  return Object.assign(structuredClone(value), { [key]: spoil(value[key], random) });
}
