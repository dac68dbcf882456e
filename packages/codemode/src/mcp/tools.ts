import {
  type InputRequiredResult,
  McpServer,
  type ServerContext,
} from "@modelcontextprotocol/server";
import { z } from "zod";
import type { View } from "../catalog.ts";
import type { Limits } from "../limits.ts";
import { memberOf } from "../member.ts";
import type { Caller, ExecuteOptions } from "../options.ts";
import type { ToolResult } from "../report.ts";

// Every word here is paid for in each conversation, so nothing grows with the size of an API.

/** Characters of names listed in the instructions. Scripts can list the rest. */
const MAX_NAMES_LENGTH = 200;

const code = z.string().describe("An async arrow function");
const searchInput = z.object({ code });
// Strict, because a misspelt `dry_run` that was ignored would send the writes.
const executeInput = z.strictObject({
  code,
  dry_run: z.boolean().optional().describe("Do the reads, but only list the writes"),
});

const lines = (...all: (string | false)[]) => all.filter(Boolean).join("\n");

function names(label: string, all: string[]): string | false {
  let length = 0;
  const listed = all.filter((name) => {
    length += name.length + 2;
    return length <= MAX_NAMES_LENGTH;
  });
  const rest = all.length - listed.length;
  return all.length > 0 && `${label}: ${listed.join(", ")}${rest > 0 ? ` and ${rest} more` : ""}.`;
}

const hasOtherApis = <C extends Caller>({ apis, defaultApi }: View<C>) =>
  apis.keys().some((name) => name !== defaultApi);

/** It names the APIs and servers too: all clients show a description, and not all instructions. */
function describeSearch<C extends Caller>(view: View<C>): string {
  const several = hasOtherApis(view);
  const apis = [...view.apis.values()]
    .sort((a, b) => Number(b.name === view.defaultApi) - Number(a.name === view.defaultApi))
    .map(({ name, options }) => {
      const notes = [several && name === view.defaultApi && "default", options.about];
      return notes.some(Boolean) ? `${name} (${notes.filter(Boolean).join("; ")})` : name;
    });
  return lines(
    "Find operations and tools by running JavaScript over their documents. Globals:",
    several &&
      "searchAll(words, limit?): {api, method, path, summary}[] // best first, over everything",
    `spec.search(words, limit?): {method, path, summary}[] // ${several ? "the default API only" : "best first"}`,
    "spec.describe(hit) or (method, path): string // how to call it",
    "spec.describe(hit, 'body.items') // opens a field that was abridged",
    "spec.paths[path][method] // OpenAPI, $refs resolved",
    several && "specs.<name> // the same for each API; spec is the default one",
    view.servers.size > 0 && "mcp.<name>.tools // searches find these too",
    `Example: async () => ${several ? "searchAll" : "spec.search"}('list users', 3).map(spec.describe)`,
    names("APIs", apis),
    names("MCP servers", [...view.servers.keys()]),
  );
}

function describeExecute<C extends Caller>(view: View<C>): string {
  const variables = view.apis.get(view.defaultApi ?? "")?.options.variables ?? {};
  return lines(
    "Call APIs and MCP servers by running JavaScript. Use search first. Globals:",
    "api.request({method, path, params?, query?, headers?, body?, contentType?}): Promise<{success, status, result, headers}>",
    "api.paginate(request, max?): Promise<item[]> // all pages of a list",
    "await store.get(key), store.set(key, json) // kept between calls",
    hasOtherApis(view) && "apis.<name>.request(…) // api is the default one",
    view.servers.size > 0 && "mcp.<name>.call(tool, args)",
    "Credentials are added for you. params fills and escapes each {name} in path. body is encoded as the API expects; a multipart file is {filename, data}. result is parsed JSON, a string or a Uint8Array; return image bytes to see them. Status 400+ throws an error with .status and .body.",
    "Example: async () => (await api.request({method: 'GET', path: '/users'})).result.map(u => u.id)",
    names(`Global strings, for ${view.defaultApi} only`, Object.keys(variables)),
  );
}

function executeInputFor<C extends Caller>({ apis }: View<C>): typeof executeInput {
  const extra = [...apis.values()].flatMap((api) =>
    Object.entries(api.options.arguments ?? {}).map(([name, variable]) => {
      const meaning = `Sets ${memberOf(memberOf("apis", api.name), variable)}`;
      return [name, z.string().optional().describe(meaning)];
    }),
  );
  return z.strictObject({ ...(Object.fromEntries(extra) as object), ...executeInput.shape });
}

export interface Handlers {
  search(code: string, context: ServerContext): Promise<ToolResult>;
  execute(
    code: string,
    options: ExecuteOptions,
    context: ServerContext,
  ): Promise<ToolResult | InputRequiredResult>;
}

export function createServer<C extends Caller>(
  info: { name: string; version: string },
  view: View<C>,
  limits: Limits,
  handlers: Handlers,
): McpServer {
  const server = new McpServer(info, {
    capabilities: { tools: { listChanged: false } },
    instructions: `Write JavaScript or TypeScript: search finds operations, execute calls them. Loop, join and filter inside one script, and return only what you need. A script has no network or imports, ${limits.timeoutMs / 1000} s and ${limits.maxRequests} requests. console.log comes back.`,
  });
  server.registerTool(
    "search",
    {
      description: describeSearch(view),
      inputSchema: searchInput,
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ code }, context) => handlers.search(code, context),
  );
  server.registerTool(
    "execute",
    {
      description: describeExecute(view),
      inputSchema: executeInputFor(view),
      annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
    },
    ({ code, dry_run, ...given }, context) =>
      handlers.execute(code, { dryRun: dry_run, given }, context),
  );
  return server;
}
