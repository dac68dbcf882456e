import { parse } from "yaml";

/** Parses the text of a JSON or YAML document. Errors say where. */
export function parseDocument(source: string): unknown {
  const text = source.replace(/^\uFEFF/, "");
  if (text.trimStart().startsWith("<")) {
    throw new Error("This is a web page or XML. Give the JSON or YAML document itself");
  }
  // JSON is YAML too, but JSON.parse is about a hundred times faster.
  if (text.trimStart().startsWith("{")) return JSON.parse(text);
  return parse(text.replace(/\r\n?/g, "\n"), {
    merge: true,
    uniqueKeys: false,
    maxAliasCount: 10_000,
    logLevel: "error",
  });
}
