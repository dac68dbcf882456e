import { asArray, asObject, asText, type JsonObject } from "./json.ts";

/** The first server of a document or an operation, its variables at their defaults. It may be relative. */
export function serverUrl(holder: JsonObject): string | undefined {
  const { url, variables } = asObject(asArray(holder.servers)[0]);
  const fill = (whole: string, name: string) =>
    String(asObject(asObject(variables)[name]).default ?? whole);
  return asText(url).replace(/\{([^}]+)\}/g, fill) || undefined;
}
