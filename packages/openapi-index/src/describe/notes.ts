import { asArray, clip, type JsonObject, plainText, sentences } from "../json.ts";
import { flatten, variantsOf } from "./flatten.ts";

/** A larger bound only says how wide the integer is. */
const MAX_TELLING_BOUND = 1e6;
const MAX_VALUE_LENGTH = 60;
/** Without these, a value of the right type is still wrong. */
const VITAL =
  /base[ -]?64|url[ -]?encoded|json[ -](encoded|string)|comma[ -](separated|delimited)|\bin (cents|(milli|micro|nano)?seconds|minutes)\b|unix time|iso[ -]?8601|rfc[ -]?3339/i;

/** In single quotes: an agent reads a signature as JSON, where each double quote costs an escape. */
export function literal(value: unknown): string {
  const json = JSON.stringify(value);
  return typeof value === "string" && !/['"]/.test(value) ? `'${json.slice(1, -1)}'` : json;
}

/**
 * A comment on a property: up to `length` characters of its description, then its default, bounds
 * and example. How it is encoded is told even with a `length` of 0.
 */
export function noteOn(property: unknown, length: number): string {
  // An optional field is often a union with null, and its bounds are then in the other variant.
  const variants = variantsOf(property)
    .map(flatten)
    .filter(({ type }) => type !== "null");
  const schema = { ...(variants.length === 1 && variants[0]), ...flatten(property) };
  const description = plainText(schema.description);
  const meaning = length > 0 ? leadingSentences(description, length) : "";
  const isBase64 = schema.format === "byte" || schema.contentEncoding === "base64";
  const vital = VITAL.test(meaning) ? "" : (vitalWords(description) ?? (isBase64 ? "base64" : ""));
  const parts = [meaning, vital, ...(length > 0 ? factsOf(schema) : [])];
  const text = parts.filter(Boolean).join("; ");
  return text ? ` /* ${text.replaceAll("*/", "* /")} */` : "";
}

/** With the words around them, which may say that they hold only in some cases. */
function vitalWords(description: string): string | undefined {
  const sentence = sentences(description).find((one) => VITAL.test(one));
  if (!sentence) return undefined;
  const start = Math.max(0, sentence.search(VITAL) - MAX_VALUE_LENGTH);
  return clip(`${start > 0 ? "…" : ""}${sentence.slice(start)}`, 2 * MAX_VALUE_LENGTH).replace(
    /\.$/,
    "",
  );
}

function leadingSentences(text: string, length: number): string {
  const [first = "", ...rest] = sentences(text);
  let kept = clip(first, length);
  for (const sentence of rest) {
    if (kept.length + sentence.length >= length) break;
    kept += ` ${sentence}`;
  }
  return kept.replace(/\.$/, "");
}

function factsOf(schema: JsonObject): (string | false)[] {
  const bound = (label: string, value: unknown) =>
    typeof value === "number" && Math.abs(value) < MAX_TELLING_BOUND && `${label} ${value}`;
  const shown = (label: string, value: unknown) =>
    value !== undefined &&
    value !== null &&
    value !== "" &&
    `${label} ${clip(literal(value), MAX_VALUE_LENGTH)}`;
  const needsExample = !schema.enum && schema.type !== "boolean" && schema.default === undefined;
  return [
    shown("default", schema.default),
    bound(schema.exclusiveMinimum === true ? "over" : "min", schema.minimum),
    bound(schema.exclusiveMaximum === true ? "under" : "max", schema.maximum),
    bound("over", schema.exclusiveMinimum),
    bound("under", schema.exclusiveMaximum),
    Number(schema.minLength ?? schema.minItems) > 1 &&
      bound("min length", schema.minLength ?? schema.minItems),
    bound("max length", schema.maxLength ?? schema.maxItems),
    needsExample && shown("e.g.", schema.example ?? asArray(schema.examples)[0]),
    schema.deprecated === true && "deprecated",
  ];
}
