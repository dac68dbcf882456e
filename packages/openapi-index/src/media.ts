import { asObject, type JsonObject } from "./json.ts";

export const isJsonType = (type: string): boolean => /[/+]json\s*(;|$)/i.test(type);

/** The media type to use for a request body or response: JSON if offered, else the first. */
export function preferredMedia(holder: unknown): { type: string; media: JsonObject } | undefined {
  const content = asObject(asObject(holder).content);
  const types = Object.keys(content);
  const type = types.find(isJsonType) ?? types[0];
  return type === undefined ? undefined : { type, media: asObject(content[type]) };
}
