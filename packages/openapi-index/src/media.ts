import { asObject, type JsonObject } from "./json.ts";

export const isJsonType = (type: string): boolean => /[/+]json\s*(;|$)/i.test(type);
export const isTextType = (type: string): boolean =>
  /^text\/|[/+](json|xml|yaml|x-yaml|x-ndjson|javascript|x-www-form-urlencoded)\b/i.test(type);
export const isFormType = (type: string): boolean =>
  /^application\/x-www-form-urlencoded/i.test(type);
export const isMultipartType = (type: string): boolean => /^multipart\/form-data/i.test(type);

export const typesOf = (holder: unknown) => Object.keys(asObject(asObject(holder).content));

const isJsonPatch = (type: string) => /json-patch/i.test(type);

/** The declared media type that suits a body: an object, a list, or fields with files among them. */
export function chooseMedia(
  holder: unknown,
  shape: "object" | "list" | "files",
  method?: string,
): { type: string; media: JsonObject } | undefined {
  const isPatch = method === "PATCH";
  const preferences: ((type: string) => boolean)[] = [
    (type) => shape === "files" && isMultipartType(type),
    (type) => isPatch && shape === "list" && isJsonPatch(type),
    (type) => isPatch && shape === "object" && /\/merge-patch\+json/i.test(type),
    (type) => /^application\/json\s*(;|$)/i.test(type),
    (type) => isJsonType(type) && !isJsonPatch(type),
    isJsonType,
    isFormType,
    isMultipartType,
    () => true,
  ];
  const types = typesOf(holder);
  const type = preferences.map((suits) => types.find(suits)).find(Boolean);
  if (type === undefined) return undefined;
  return { type, media: asObject(asObject(asObject(holder).content)[type]) };
}

/** The media type for a request body or response that has fields: JSON, else a form, else the first. */
export const preferredMedia = (holder: unknown) => chooseMedia(holder, "object");

/** The media types under which a request body is plain text or bytes, such as an image. */
export function opaqueTypes(holder: unknown): string[] {
  return typesOf(holder).filter(
    (type) => !isJsonType(type) && !isFormType(type) && !isMultipartType(type),
  );
}
