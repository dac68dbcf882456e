import { asArray, clip, isJsonType, isObject, isTextType } from "@selvedge/openapi-index";
import { redact } from "../credential.ts";
import { readJson } from "../json.ts";
import type { ApiResult } from "../sandbox/protocol.ts";

const PRIVATE_HEADERS = new Set(["set-cookie", "authorization"]);
/** Meant for a browser or for one connection. They would only fill an agent's context. */
const NOISE_HEADER =
  /^(connection|keep-alive|transfer-encoding|alt-svc|nel|report-to|vary|strict-transport-security|(content-security|referrer|permissions|cross-origin-\w+)-policy|access-control-.*|x-(content-type|frame)-options|x-xss-protection)$/;
const MAX_QUOTED_LENGTH = 1500;

export interface Reply {
  status: number;
  headers: Record<string, string>;
  /** Parsed JSON, a string, bytes, or `null` if there was none. */
  body: unknown;
}

export function parseReply(response: Response, bytes: Uint8Array, secrets: string[]): Reply {
  const headers = [...response.headers]
    .filter(([name]) => !PRIVATE_HEADERS.has(name) && !NOISE_HEADER.test(name))
    .map(([name, value]) => [name, redact(value, secrets)]);
  const body = parseBody(bytes, response.headers.get("content-type"), secrets);
  return { status: response.status, headers: Object.fromEntries(headers), body };
}

function parseBody(bytes: Uint8Array, type: string | null, secrets: string[]): unknown {
  if (bytes.length === 0) return null;
  const decoded = decode(bytes, type);
  const text = redact(decoded, secrets);
  const binary = type ? !isTextType(type) : decoded.includes("\uFFFD");
  if (binary && text !== decoded) throw new Error("the response holds the API's credential");
  if (binary) return bytes;
  try {
    return type === null || isJsonType(type) ? readJson(text) : text;
  } catch {
    return text;
  }
}

function decode(bytes: Uint8Array, type: string | null): string {
  const charset = /charset="?([\w-]+)/i.exec(type ?? "")?.[1];
  try {
    return new TextDecoder(charset).decode(bytes);
  } catch {
    return new TextDecoder().decode(bytes);
  }
}

/** The part of a failure's body that says what went wrong. */
export function quoteBody({ body, headers }: Reply): string {
  if (body instanceof Uint8Array) return `${body.length} bytes`;
  if (typeof body !== "string") {
    const isEnvelope = isObject(body) && body.success === false && body.result === null;
    return clip(JSON.stringify((isEnvelope && body.errors) || body), MAX_QUOTED_LENGTH);
  }
  // An error page opens with pages of styles.
  const title = headers["content-type"]?.includes("html") && /<(?:title|h1)>([^<]+)/i.exec(body);
  return clip(title ? `an HTML page, "${title[1]?.trim()}"` : body, MAX_QUOTED_LENGTH);
}

export function toResult({ status, headers, body }: Reply, graphql: boolean): ApiResult {
  if (graphql && isObject(body)) {
    const errors = asArray(body.errors);
    return { success: errors.length === 0, status, result: body, errors, headers, graphql };
  }
  if (isObject(body) && typeof body.success === "boolean" && "result" in body) {
    return { ...body, success: body.success, status, result: body.result, headers };
  }
  return { success: true, status, result: body, headers };
}
