import { asObject, type JsonObject } from "./json.ts";

export const isJsonType = (type: string): boolean => /[/+]json\s*(;|$)/i.test(type);
export const isFormType = (type: string): boolean =>
  /^application\/x-www-form-urlencoded/i.test(type);
export const isMultipartType = (type: string): boolean => /^multipart\/form-data/i.test(type);

const typesOf = (holder: unknown) => Object.keys(asObject(asObject(holder).content));

/** The media type for a request body or response that has fields: JSON, else a form, else the first. */
export function preferredMedia(holder: unknown): { type: string; media: JsonObject } | undefined {
  const types = typesOf(holder);
  const type =
    types.find(isJsonType) ?? types.find(isFormType) ?? types.find(isMultipartType) ?? types[0];
  if (type === undefined) return undefined;
  return { type, media: asObject(asObject(asObject(holder).content)[type]) };
}

/** The media types under which a request body is plain text or bytes, such as an image. */
export function opaqueTypes(holder: unknown): string[] {
  return typesOf(holder).filter(
    (type) => !isJsonType(type) && !isFormType(type) && !isMultipartType(type),
  );
}
