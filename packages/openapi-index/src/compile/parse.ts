import { parse } from "yaml";

const YAML_OPTIONS = {
  merge: true,
  uniqueKeys: false,
  maxAliasCount: 10_000,
  logLevel: "error",
} as const;

/** Parses the text of a JSON or YAML document. Errors say where. */
export function parseDocument(source: string): unknown {
  const text = source.replace(/^\uFEFF/, "");
  if (text.trimStart().startsWith("<")) {
    throw new Error("This is a web page or XML. Give the JSON or YAML document itself");
  }
  // JSON is YAML too, but JSON.parse is about a hundred times faster.
  if (text.trimStart().startsWith("{")) return JSON.parse(text);
  try {
    return parse(text.replace(/\r\n?/g, "\n"), YAML_OPTIONS);
  } catch (cause) {
    throw new Error(`It is neither JSON nor YAML. ${(cause as Error).message.trimEnd()}`);
  }
}
