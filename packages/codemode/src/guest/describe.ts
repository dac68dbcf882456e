import {
  describeField,
  describeOperation,
  describeTool,
  findOperation,
  suggestOperations,
} from "@selvedge/openapi-index";
import { memberOf } from "../member.ts";
import { type Library, type OpenSpec, TOOL_METHOD, toolPath } from "./library.ts";
import { unwrap } from "./namespace.ts";

/** A script's `describe`, called on `spec`. */
export function describe(call: unknown[], spec: OpenSpec | undefined, library: Library): string {
  const { api, method, path, field } = readArguments(call);
  if (method === TOOL_METHOD) return describeUpstreamTool(library, path, field !== undefined);
  const isDefault = spec?.name === library.defaultApi;
  // Hits from any API end up at the default one's `describe`, with or without their `api`.
  const others = library.specs.filter(({ name }) => (api ? name === api : isDefault));
  for (const { archive, client, operations } of spec && !api ? [spec, ...others] : others) {
    const operation = findOperation(operations(), method, path);
    if (!operation) continue;
    return field === undefined
      ? describeOperation(archive, operation, client)
      : describeField(archive, operation, field);
  }
  const meant = api ? others[0] : spec;
  const advice = [
    `${api ?? spec?.name ?? "spec"} has no ${method} ${path} that you may use.`,
    meant && suggestOperations(meant.operations(), method, path),
    isDefault && !api && "For another API, use specs.<name>.describe.",
  ];
  throw new Error(advice.filter(Boolean).join("\n"));
}

/** Accepts `("GET", "/a")`, `("GET /a")` and a search hit, each with a field after it or not. */
function readArguments([first, ...rest]: unknown[]) {
  const hit = Object(first);
  const named = typeof first === "string" ? first.trim().split(/\s+/) : [hit.method, hit.path];
  const [method, path, field] = [...named, ...rest];
  if (typeof method !== "string" || typeof path !== "string") {
    throw new TypeError('describe takes a method and a path, as in describe("GET", "/items")');
  }
  return {
    api: typeof hit.api === "string" ? hit.api : undefined,
    method: method.toUpperCase(),
    path,
    // `hits.map(spec.describe)` passes an index here.
    field: typeof field === "string" ? field : undefined,
  };
}

function describeUpstreamTool({ servers }: Library, path: string, atLength: boolean): string {
  for (const [server, attempt] of Object.entries(servers)) {
    if (!path.startsWith(`mcp.${server}.`)) continue;
    const tool = unwrap(attempt).tools.find((one) => toolPath(server, one) === path);
    if (tool) return describeTool(tool, memberOf("mcp", server), atLength);
  }
  throw new Error(`There is no tool ${path} that you may use. See mcp.<name>.tools.`);
}
