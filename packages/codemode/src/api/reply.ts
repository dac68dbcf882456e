import { asArray, isJsonType, isObject } from "@selvedge/openapi-index";
import { redact } from "../credential.ts";
import { readJson } from "../json.ts";
import type { ApiResult } from "../sandbox/protocol.ts";

const TEXT_TYPE = /^text\/|[/+](json|xml|yaml|x-yaml|x-ndjson|javascript|x-www-form-urlencoded)\b/i;
const PRIVATE_HEADERS = new Set(["set-cookie", "authorization"]);

export interface Reply {
  status: number;
  headers: Record<string, string>;
  /** Parsed JSON, a string, bytes, or `null` if there was none. */
  body: unknown;
}

export function parseReply(response: Response, bytes: Uint8Array, secrets: string[]): Reply {
  const headers = [...response.headers]
    .filter(([name]) => !PRIVATE_HEADERS.has(name))
    .map(([name, value]) => [name, redact(value, secrets)]);
  const body = parseBody(bytes, response.headers.get("content-type"), secrets);
  return { status: response.status, headers: Object.fromEntries(headers), body };
}

function parseBody(bytes: Uint8Array, type: string | null, secrets: string[]): unknown {
  if (bytes.length === 0) return null;
  const decoded = decode(bytes, type);
  const text = redact(decoded, secrets);
  const binary = type ? !TEXT_TYPE.test(type) : decoded.includes("\uFFFD");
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
