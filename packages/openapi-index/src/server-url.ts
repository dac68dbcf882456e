import { asArray, asObject, asText, type JsonObject } from "./json.ts";

/** The document's first server, with its variables at their defaults. It may be relative. */
export function serverUrl(root: JsonObject): string | undefined {
  const { url, variables } = asObject(asArray(root.servers)[0]);
  const fill = (whole: string, name: string) =>
    String(asObject(asObject(variables)[name]).default ?? whole);
  return asText(url).replace(/\{([^}]+)\}/g, fill) || undefined;
}
