import {
  asObject,
  asText,
  chooseMedia,
  fieldSchema,
  isFormType,
  isJsonType,
  isMultipartType,
  isObject,
  type JsonObject,
  opaqueTypes,
  preferredMedia,
} from "@selvedge/openapi-index";
import { writeJson } from "../json.ts";
import { MAX_BODY_BYTES } from "../limits.ts";
import type { ApiRequest } from "../sandbox/protocol.ts";
import { formPairs, scalar } from "./form.ts";

export interface Body {
  type: string;
  bytes: Uint8Array;
}

/** Encodes a body as `contentType` says, else as the operation declares, else as JSON. */
export async function encodeBody(
  { method, body, contentType, rawBody }: ApiRequest,
  requestBody: unknown,
): Promise<Body | undefined> {
  if (body === undefined || body === null) return undefined;
  const type = contentType ?? declaredType(body, requestBody, method);
  const media = asObject(asObject(requestBody).content)[type ?? ""];
  const declared = asObject(media ?? preferredMedia(requestBody)?.media);
  const encoded = await encode(body, type, rawBody === true, declared);
  if (encoded.bytes.length > MAX_BODY_BYTES) {
    throw new Error(`The body has ${encoded.bytes.length} bytes; the limit is ${MAX_BODY_BYTES}`);
  }
  return encoded;
}

/** Of the types that the operation takes, the one that suits this body. */
function declaredType(body: unknown, requestBody: unknown, method?: string): string | undefined {
  const isList = Array.isArray(body) || (typeof body === "string" && /^\s*\[/.test(body));
  const hasFiles = isObject(body) && Object.values(body).flat().some(isFile);
  const shape = hasFiles ? "files" : isList ? "list" : "object";
  const preferred = chooseMedia(requestBody, shape, method)?.type;
  const isOpaque = typeof body === "string" ? !isJsonText(body) : bytesOf(body) !== undefined;
  const type = (isOpaque && opaqueTypes(requestBody)[0]) || preferred;
  if (type === undefined || type.includes("*")) return undefined;
  // Without fields there are no parts, and no boundary to name.
  return isMultipartType(type) && (isOpaque || typeof body === "string") ? undefined : type;
}

async function encode(
  body: unknown,
  type: string | undefined,
  raw: boolean,
  media: JsonObject,
): Promise<Body> {
  const encoding = asObject(media.encoding);
  const bytes = bytesOf(body);
  if (bytes) return { type: type ?? "application/octet-stream", bytes };
  if (typeof body === "string") {
    const fallback = isJsonText(body) ? "application/json" : "text/plain; charset=utf-8";
    // Agents often stringify for themselves. Any other string for a JSON API is a JSON string.
    const quote = type !== undefined && isJsonType(type) && !raw && !isJsonText(body);
    return textBody(type ?? fallback, quote ? JSON.stringify(body) : body);
  }
  if (type === undefined || isJsonType(type)) {
    return textBody(type ?? "application/json", writeJson(body));
  }
  if (/ndjson|jsonl/i.test(type) && Array.isArray(body)) {
    return textBody(type, body.map((line) => `${writeJson(line)}\n`).join(""));
  }
  if (isFormType(type) && isObject(body)) {
    const pairs = formPairs(body, (name) => ({
      ...asObject(encoding[name]),
      schema: fieldSchema(media.schema, name),
    }));
    return textBody(type, new URLSearchParams(pairs).toString());
  }
  if (isMultipartType(type) && isObject(body)) return multipart(body, encoding);
  throw new Error(`A ${type} body must be a string or bytes. To send JSON, set contentType.`);
}

const textBody = (type: string, text: string) => ({ type, bytes: new TextEncoder().encode(text) });

function bytesOf(value: unknown): Uint8Array | undefined {
  if (value instanceof ArrayBuffer) return new Uint8Array(value);
  if (!ArrayBuffer.isView(value)) return undefined;
  return new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
}

const isFile = (value: unknown) =>
  bytesOf(value) !== undefined || (isObject(value) && "filename" in value && "data" in value);

function isJsonText(text: string): boolean {
  try {
    return typeof JSON.parse(text) === "object";
  } catch {
    return false;
  }
}

/** A field is text, bytes, `{filename, contentType?, data}`, JSON, or an array of these. */
async function multipart(fields: JsonObject, encoding: JsonObject): Promise<Body> {
  const form = new FormData();
  for (const [name, field] of Object.entries(fields)) {
    const style = asObject(encoding[name]);
    const isJoined =
      style.explode === false && [field].flat().every((one) => typeof one !== "object");
    if (style.style === "deepObject" || isJoined) {
      for (const pair of formPairs({ [name]: field }, () => style)) form.append(...pair);
      continue;
    }
    for (const value of [field].flat()) {
      if (value !== undefined && value !== null) form.append(name, part(name, value));
    }
  }
  const encoded = new Response(form);
  return { type: encoded.headers.get("content-type") ?? "", bytes: await encoded.bytes() };
}

function part(name: string, value: unknown): File | string {
  const bytes = bytesOf(value);
  if (bytes) return new File([bytes], name);
  if (isObject(value) && "filename" in value && "data" in value) {
    const data = bytesOf(value.data) ?? String(value.data);
    return new File([data], asText(value.filename), { type: asText(value.contentType) });
  }
  const nested = typeof value === "object" && !(value instanceof Date);
  return nested ? writeJson(value) : scalar(value);
}
