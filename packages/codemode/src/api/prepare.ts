import {
  asArray,
  asObject,
  findOperation,
  isObject,
  type Operation,
} from "@selvedge/openapi-index";
import { z } from "zod";
import { MAX_URL_LENGTH } from "../limits.ts";
import type { ApiRequest } from "../sandbox/protocol.ts";
import { type Body, encodeBody } from "./body.ts";
import { formPairs } from "./form.ts";
import type { Links } from "./links.ts";
import { baseOf, type LoadedSpec } from "./spec.ts";
import { fillPath, pathBelow, prefixOf, resolvePath, withoutRepeatedBase } from "./url.ts";

const requestSchema = z.strictObject({
  method: z
    .string()
    .toUpperCase()
    .pipe(z.enum(["GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH", "DELETE"]))
    .default("GET"),
  path: z.string().trim().max(MAX_URL_LENGTH),
  params: z.record(z.string(), z.unknown()).optional(),
  query: z.union([z.record(z.string(), z.unknown()), z.string()]).optional(),
  headers: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()]).nullish())
    .optional(),
  body: z.unknown().optional(),
  contentType: z.string().optional(),
  rawBody: z.boolean().optional(),
  timeoutMs: z.number().positive().optional(),
}) satisfies z.ZodType<ApiRequest>;

/** Headers that would send the request somewhere else, or frame it differently. */
const ROUTING_HEADER =
  /^(host|forwarded|x-forwarded-.*|x-(original|rewrite)-ur[li]|x-http-destinationurl|connection|upgrade|te|transfer-encoding|proxy-.*)$/;

/** A script's request, exactly as it will be sent but for the credential. */
export interface Prepared {
  method: string;
  url: URL;
  /** No redirect may leave it. */
  base: URL;
  /** Below the base URL. */
  path: string;
  headers: Headers;
  body: Body | undefined;
  operation: Operation | undefined;
  /** The request as the script gave it. */
  given: ApiRequest;
}

export function parseRequest(input: unknown) {
  const parsed = requestSchema.safeParse(isObject(input) ? withoutNulls(input) : input);
  if (parsed.success) return parsed.data;
  throw new Error(
    `request takes {method, path, params?, query?, headers?, body?, contentType?, rawBody?, timeoutMs?}.\n${z.prettifyError(parsed.error)}`,
  );
}

export async function prepare(input: unknown, spec: LoadedSpec, links: Links): Promise<Prepared> {
  const given = parseRequest(input);
  const { method } = given;
  const link = URL.parse(given.path);
  if (link && links.has(link)) return download(link, given);
  const { search, path, operation } = locate(method, fillPath(given.path, given.params), spec);
  const definition = operation ? spec.archive.definition(operation) : {};
  const base = baseOf(definition, spec);
  const url = new URL(prefixOf(base) + path + search);

  appendQuery(url, given.query, asArray(definition.parameters));
  const headers = scriptHeaders(given.headers);
  const contentType = given.contentType ?? headers.get("content-type") ?? undefined;
  const body = await encodeBody({ ...given, method, contentType }, definition.requestBody);
  if (body && (method === "GET" || method === "HEAD")) {
    throw new Error(`A ${method} request has no body: use query`);
  }
  if (body) headers.set("content-type", body.type);
  return { method, url, base, path, headers, body, operation, given };
}

/** A link outside the base URL is fetched just as the API gave it. */
function download(url: URL, given: ApiRequest): Prepared {
  if (given.method !== "GET" || given.query || given.body || given.headers) {
    throw new Error(`${url} is outside the API's base URL, so it takes only a plain GET`);
  }
  const place = { url, base: new URL(url.origin), path: url.pathname, operation: undefined };
  return {
    ...place,
    method: "GET",
    headers: scriptHeaders({ accept: "*/*" }),
    body: undefined,
    given,
  };
}

export function locate(method: string, written: string, { archive, base }: LoadedSpec) {
  // Dropping it would turn a DELETE of "a#b" into one of "a". Some documents do use fragments.
  const fragment = /#.*/s.exec(written)?.[0];
  if (fragment && !archive.operations.some(({ path }) => path.endsWith(fragment))) {
    throw new Error(`The path ${written} has a #. Put names through encodeURIComponent.`);
  }
  const at = (place: URL) => {
    const path = pathBelow(base, place);
    return {
      search: place.search,
      path,
      operation: findOperation(archive.operations, method, path),
    };
  };
  const url = resolvePath(base, written);
  const literal = at(url);
  if (literal.operation) return literal;
  // An API's prose shows whole paths, and agents copy them.
  const shortened = at(withoutRepeatedBase(base, url));
  return shortened.operation ? shortened : literal;
}

const withoutNulls = (fields: object) =>
  Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== null));

function appendQuery(url: URL, query: ApiRequest["query"] = {}, parameters: unknown[]): void {
  const declared = (name: string) => {
    const found = parameters.map(asObject).find((one) => one.in === "query" && one.name === name);
    const { type, properties } = asObject(found?.schema);
    // OpenAPI's default spreads a declared object's members, as Spring's `pageable` expects.
    return type === "object" || properties ? { style: "form", ...found } : (found ?? {});
  };
  const pairs = typeof query === "string" ? new URLSearchParams(query) : formPairs(query, declared);
  const added = new URLSearchParams([...pairs]).toString();
  url.search = [url.search.slice(1), added].filter(Boolean).join("&");
  if (url.href.length > MAX_URL_LENGTH) {
    throw new Error(`The URL has ${url.href.length} characters; the limit is ${MAX_URL_LENGTH}`);
  }
}

function scriptHeaders(given: ApiRequest["headers"] = {}): Headers {
  // Some APIs answer in XML unless asked, and some refuse a client with no name.
  const headers = new Headers({ accept: "application/json, */*;q=0.8", "user-agent": "codemode" });
  for (const [name, value] of Object.entries(given)) {
    if (ROUTING_HEADER.test(name.toLowerCase().replaceAll("_", "-"))) {
      throw new Error(`A script cannot set the header ${name}`);
    }
    if (value !== undefined && value !== null) headers.set(name, String(value));
  }
  headers.delete("content-length");
  headers.delete("accept-encoding");
  return headers;
}
