export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

// Published documents break their own schema often, so every field is read through these.
export const asObject = (value: unknown): JsonObject => (isObject(value) ? value : {});
export const asArray = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asText = (value: unknown): string => (typeof value === "string" ? value : "");

/** Prose without its HTML, Markdown link targets and line breaks. */
export function plainText(value: unknown): string {
  return asText(value)
    .replace(/<\/?[a-z][^<>]*>/gi, "")
    .replace(/\]\([^()\s]*\)/g, "]")
    .replace(/\s+/g, " ")
    .trim();
}

export function firstSentence(value: unknown, maxLength: number): string {
  const [sentence = ""] = plainText(value).split(/(?<=[.!?])\s+(?=[A-Z])/, 1);
  return sentence.length > maxLength ? `${sentence.slice(0, maxLength - 1)}…` : sentence;
}
