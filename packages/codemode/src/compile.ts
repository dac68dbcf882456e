import { compile } from "@selvedge/openapi-index/compile";
import { parseDocument } from "@selvedge/openapi-index/parse";

/** Compiles the text of a JSON or YAML document to bytes for `spec`. It is for build time. */
export function compileSpec(text: string): Uint8Array {
  return compile(parseDocument(text)).archive;
}
