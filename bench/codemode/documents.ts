import { readFileSync } from "node:fs";
import { sharedPath } from "@selvedge/testing";

export const DOCUMENTS = ["cloudflare", "stripe", "xero"];

export const documentPath = (name: string) => sharedPath("data/openapi", `${name}.json`);
export const readDocument = (name: string) => readFileSync(documentPath(name), "utf8");

/**
 * JSON with each `$ref` written out, and a marker where one recurs inside itself.
 * Gives up once past `maxLength` characters, and returns what it has by then.
 */
export function expand(value: unknown, maxLength = Number.POSITIVE_INFINITY): string {
  const open = new Set<object>();
  let json = "";
  function write(node: unknown): void {
    if (json.length > maxLength) return;
    if (typeof node !== "object" || node === null || open.has(node)) {
      json += node && typeof node === "object" ? '{"$circular":true}' : JSON.stringify(node);
      return;
    }
    open.add(node);
    const isArray = Array.isArray(node);
    json += isArray ? "[" : "{";
    for (const [at, [key, child]] of Object.entries(node).entries()) {
      json += (at > 0 ? "," : "") + (isArray ? "" : `${JSON.stringify(key)}:`);
      write(child);
    }
    json += isArray ? "]" : "}";
    open.delete(node);
  }
  write(value);
  return json;
}
