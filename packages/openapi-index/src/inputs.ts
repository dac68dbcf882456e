import type { Archive, Operation } from "./archive.ts";
import { literal } from "./describe/notes.ts";
import { partsOf, propertiesNamed, readingsOf } from "./describe/parts.ts";
import { asArray, asObject, clip, isObject, type JsonObject } from "./json.ts";
import { nearestName } from "./routes.ts";

/** These bound the time that one check takes, and what it says. */
const MAX_CHECKED_VALUES = 500;
const MAX_FAULTS = 5;
const MAX_LISTED_LENGTH = 300;

const namesIn = (readings: JsonObject[]) => [
  ...new Set(readings.flatMap(({ properties }) => Object.keys(asObject(properties)))),
];

export const fieldSchema = (schema: unknown, name: string): unknown =>
  propertiesNamed(name, [schema])[0];

/** Whether a schema takes a string, and no object or array. */
export function isStringSchema(schema: unknown): boolean {
  const types = readingsOf([schema]).flatMap(({ type, properties }) =>
    properties ? "object" : type,
  );
  return types.includes("string") && !types.includes("object") && !types.includes("array");
}

/** The names of an operation's query parameters, and of its body's own fields. */
export function inputNames(archive: Archive, operation: Operation) {
  const { query, body } = partsOf(archive.definition(operation), []);
  return { query: namesIn(readingsOf([query])), body: namesIn(readingsOf([body])) };
}

/**
 * What a request has that its operation does not declare, each with the nearest right name.
 *
 *     checkInputs(archive, operation, ["pagesize"], undefined)
 *     // ["the document has no query.pagesize, so the server may ignore it. Did you mean page_size?"]
 */
export function checkInputs(
  archive: Archive,
  operation: Operation,
  query: string[],
  body: unknown,
) {
  const parts = partsOf(archive.definition(operation), []);
  const faults = unknownParameters(query, asObject(parts.query?.properties));
  const queue = [{ place: "body", value: body, schemas: [parts.body] }];
  for (const { place, value, schemas } of queue) {
    if (faults.length >= MAX_FAULTS) break;
    const readings = readingsOf(schemas);
    const visit = (inner: (typeof queue)[number]) =>
      queue.length < MAX_CHECKED_VALUES && queue.push(inner);
    if (typeof value === "string") faults.push(...unknownValue(place, value, readings));
    if (Array.isArray(value))
      value.every((item) => visit({ place: `${place}[]`, value: item, schemas }));
    if (!isObject(value) || ArrayBuffer.isView(value)) continue;
    const known = namesIn(readings);
    for (const [name, member] of Object.entries(value).slice(0, MAX_CHECKED_VALUES)) {
      if (known.includes(name)) {
        visit({
          place: `${place}.${name}`,
          value: member,
          schemas: propertiesNamed(name, schemas),
        });
      } else if (member !== undefined && isClosed(readings) && faults.length < MAX_FAULTS) {
        faults.push(unknownName(place, name, known));
      }
    }
  }
  return [...new Set(faults)];
}

/** Whether the listed fields are meant to be all. Most documents never say so outright. */
function isClosed(readings: JsonObject[]): boolean {
  const isFreeForm = ({
    type,
    properties,
    oneOf,
    anyOf,
    additionalProperties,
    patternProperties,
  }: JsonObject) =>
    additionalProperties ||
    patternProperties ||
    (type === "object" && !(properties ?? oneOf ?? anyOf));
  return namesIn(readings).length > 0 && !readings.some(isFreeForm);
}

function unknownParameters(names: string[], declared: JsonObject): string[] {
  const objects = readingsOf(Object.values(declared)).filter(({ type }) => type === "object");
  // An object's members may be spread over the query, or follow its name in brackets.
  const known = [...Object.keys(declared), ...namesIn(objects)];
  const stems = known.map((name) => name.replace(/\[.*/, ""));
  return [...new Set(names)]
    .filter((name) => !stems.includes(name.replace(/\[.*/, "")))
    .slice(0, MAX_FAULTS)
    .map((name) => unknownName("query", name, Object.keys(declared)));
}

function unknownName(place: string, name: string, known: string[]): string {
  const nearest = nearestName(name, known);
  const others = `It has ${clip(known.join(", "), MAX_LISTED_LENGTH) || "none"}.`;
  return `the document has no ${place}.${clip(name, 100)}, so the server may ignore it. ${nearest ? `Did you mean ${nearest}?` : others}`;
}

function unknownValue(place: string, value: string, readings: JsonObject[]): string[] {
  const allowed = readings.flatMap((schema) =>
    "const" in schema ? [schema.const] : asArray(schema.enum),
  );
  const takesAny = readings.some((one) => one.type === "string" && !one.enum && !("const" in one));
  if (allowed.length === 0 || takesAny || allowed.map(String).includes(value)) return [];
  const listed = clip([...new Set(allowed.map(literal))].join(", "), MAX_LISTED_LENGTH);
  return [`${place} is ${literal(clip(value, 100))}, and the document has only ${listed}.`];
}
