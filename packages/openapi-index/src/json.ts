export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

// Published documents break their own schema often, so every field is read through these.
export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asText = (value: unknown): string => (typeof value === "string" ? value : "");

/** Only these are markup. Others, such as `<name>`, are placeholders that carry meaning. */
const HTML_TAG =
  /<\/?(a|b|br|code|div|em|h\d|i|li|ol|p|pre|span|strong|table|td|th|tr|ul)(\s[^<>]*|\/)?>/gi;

/** Prose without its HTML, Markdown link targets and line breaks. */
export function plainText(value: unknown): string {
  return asText(value)
    .replace(HTML_TAG, "")
    .replace(/\]\([^()\s]*\)/g, "]")
    .replace(/\s+/g, " ")
    .trim();
}

export const clip = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1).toWellFormed()}…` : text;

export const sentences = (text: string): string[] =>
  text.split(/(?<=[.!?])(?<!\be\.g\.|\bi\.e\.)\s+(?=[A-Z`])/);

export function firstSentence(value: unknown, maxLength: number): string {
  return clip(sentences(plainText(value))[0] ?? "", maxLength);
}
