import { isObject, type Operation } from "@selvedge/openapi-index";
import { Kind, OperationTypeNode, parse } from "graphql/language";
import type { ApiOptions } from "../options.ts";
import { mustMatch } from "./patterns.ts";
import type { Prepared } from "./prepare.ts";

// Decides whether a request reads or writes. Whatever is in doubt writes.

type Rules = Pick<ApiOptions, "graphqlPath" | "ownScopes" | "reads">;

const SAFE_METHODS = new Set(["GET", "HEAD", "OPTIONS"]);
const OVERRIDE_HEADER = /^(x-)?(http-|original-|forwarded-)?method(-override)?$|method-override/;
// Frameworks differ in how they spell it, and some turn dots and spaces into underscores.
const OVERRIDE_PARAMETER =
  /(^|[?&;])[\s+]*([_.$ +]+(http_?)?method|(x[-_])?http[-_]?method([-_]override)?|(x[-_])?method[-_]override)\b|(^|[?&;])method=(post|put|patch|delete)\b/i;
/** Rails and Laravel also take one from a form, a part or JSON. */
const OVERRIDE_FIELD = /(^|[&"])(_|%5f|\\u005f)method["=]/i;
const GRAPHQL_FIELDS = new Set(["query", "variables", "operationName"]);
const MAX_GRAPHQL_TOKENS = 50_000;

export const isSafeMethod = (method: string): boolean => SAFE_METHODS.has(method);

/** A path that only fills a template, like `/files/{name}` with "graphql", does not count. */
export function isGraphql(path: string, operation: Operation | undefined, rules: Rules): boolean {
  if (path === rules.graphqlPath) return true;
  return operation ? operation.path.endsWith("/graphql") : path === "/graphql";
}

/** Whether there is any way to use the operation that only reads. */
export function canRead(operation: Operation, rules: Rules): boolean {
  if (rules.ownScopes && operation.scope) return operation.scope.endsWith(":read");
  const { method, path } = operation;
  if (isListedRead(method, path, rules)) return true;
  return isSafeMethod(method) || (method === "POST" && isGraphql(path, operation, rules));
}

const isListedRead = (method: string, path: string, { reads = [] }: Rules) =>
  reads.some((pattern) => mustMatch(pattern, method, path));

export function isWrite(request: Prepared, rules: Rules): boolean {
  const { method, operation, url } = request;
  if (overridesMethod(request)) return true;
  if (rules.ownScopes && operation?.scope) return !canRead(operation, rules);
  if (isSafeMethod(method)) return request.body !== undefined || carriesMutation(url);
  const graphql = method === "POST" && isGraphql(request.path, operation, rules);
  if (graphql) return url.search !== "" || !holdsOnlyQueries(request);
  return !isListedRead(method, request.path, rules);
}

export function overridesMethod({ method, headers, url, body }: Prepared): boolean {
  const query = [...url.searchParams].map(([name, value]) => `${name}=${value}`).join("&");
  return (
    [...headers.keys()].some((name) => OVERRIDE_HEADER.test(name.replaceAll("_", "-"))) ||
    OVERRIDE_PARAMETER.test(query) ||
    (method === "POST" && OVERRIDE_FIELD.test(new TextDecoder().decode(body?.bytes)))
  );
}

/** Some servers run a mutation sent by GET, on whichever path they serve GraphQL. */
function carriesMutation(url: URL): boolean {
  return [...url.searchParams].some(
    ([name, value]) =>
      /query/i.test(name) && /\bmutation\b/.test(value) && value.includes("{") && !isQuery(value),
  );
}

function holdsOnlyQueries({ body, headers }: Prepared): boolean {
  if (!body || headers.has("content-encoding")) return false;
  const text = new TextDecoder().decode(body.bytes);
  if (/^application\/graphql(; ?charset=utf-8)?$/i.test(body.type)) return isQuery(text);
  if (!/^application\/json(; ?charset=utf-8)?$/i.test(body.type)) return false;
  try {
    const parsed: unknown = JSON.parse(text);
    // Parsers disagree about repeated keys, so only text that has one reading is believed.
    return JSON.stringify(parsed) === text && [parsed].flat().every(isPlainQuery);
  } catch {
    return false;
  }
}

/** Other fields, such as the id of a stored document, could select something else to run. */
function isPlainQuery(call: unknown): boolean {
  return (
    isObject(call) &&
    Object.keys(call).every((field) => GRAPHQL_FIELDS.has(field)) &&
    typeof call.query === "string" &&
    isQuery(call.query)
  );
}

function isQuery(source: string): boolean {
  try {
    return parse(source, { noLocation: true, maxTokens: MAX_GRAPHQL_TOKENS }).definitions.every(
      (definition) =>
        definition.kind === Kind.FRAGMENT_DEFINITION ||
        (definition.kind === Kind.OPERATION_DEFINITION &&
          definition.operation === OperationTypeNode.QUERY),
    );
  } catch {
    return false;
  }
}
