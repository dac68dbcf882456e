export type Scalar = "String" | "Integer" | "Boolean" | "IP";
export type Type = Scalar | `Array<${Scalar}>` | "Map<Array<String>>";

export type MultiMap = ReadonlyMap<string, readonly string[]>;

/** `undefined` is the language's missing value: an absent key, an index past the end. */
export type Value = string | number | boolean | undefined | MultiMap | readonly Value[];

/** Rewrites a literal as a field would spell it, so that comparing the two can succeed. */
export type Spell = (literal: string) => string;

/** Stands for a character of the visitor's choosing, in a mask. */
export const HIDDEN = "\0";

/** What indexing a value of this type gives, if it can be indexed. */
export function elementOf(type: Type): Type | undefined {
  if (type === "Map<Array<String>>") return "Array<String>";
  return type.startsWith("Array<") ? (type.slice("Array<".length, -1) as Scalar) : undefined;
}

export function isScalar(type: Type): type is Scalar {
  return elementOf(type) === undefined;
}
