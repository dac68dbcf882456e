import { parse } from "yaml";

/** Parses the text of a JSON or YAML document. Errors say where. */
export function parseDocument(source: string): unknown {
  const text = source.replace(/^\uFEFF/, "");
  // JSON is YAML too, but JSON.parse is about a hundred times faster.
  if (text.trimStart().startsWith("{")) return JSON.parse(text);
  return parse(text.replace(/\r\n?/g, "\n"), {
    merge: true,
    uniqueKeys: false,
    maxAliasCount: 10_000,
    logLevel: "error",
  });
}
