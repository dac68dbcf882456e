import { McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";
import type { View } from "./catalog.ts";
import type { Limits } from "./limits.ts";
import type { Caller } from "./options.ts";
import type { ToolResult } from "./report.ts";

// Every word here is paid for in each conversation, so nothing grows with the size of an API.

/** Characters of names listed in the instructions. Scripts can list the rest. */
const MAX_NAMES_LENGTH = 200;

const SEARCH = `Find operations and tools by running JavaScript over their documents. Globals:
spec.search(words): {method, path, summary}[] // best first; also finds MCP tools
spec.describe(method, path): string // how to call it
spec.paths[path][method] // OpenAPI, $refs resolved
specs.<name> // the same for each API; spec is the default one
searchAll(words) // over every API; hits also have .api
mcp.<name>.tools
Example: async () => spec.search("list users").slice(0, 3).map(o => spec.describe(o.method, o.path))`;

const EXECUTE = `Call APIs and MCP servers by running JavaScript. Use search first. Globals:
api.request({method, path, query?, headers?, body?, contentType?, rawBody?}): Promise<{success, status, result, headers}>
apis.<name>.request(…) // api is the default one
mcp.<name>.call(tool, args)
Credentials are added for you. body is encoded as the API expects; a multipart file is {filename, data}. result is parsed JSON, a string or a Uint8Array; result_info sits beside it. Status 400+ throws an error with .status and .body.
Example: async () => (await api.request({method: "GET", path: "/users"})).result.map(u => u.id)`;

const code = z.string().describe("An async arrow function");
const searchInput = z.object({ code });
const executeInput = z.object({
  code,
  dry_run: z.boolean().optional().describe("Do the reads, but only list the writes"),
});

function names(label: string, all: string[]): string {
  if (all.length === 0) return "";
  let length = 0;
  const listed = all.filter((name) => {
    length += name.length + 2;
    return length <= MAX_NAMES_LENGTH;
  });
  const rest = all.length - listed.length;
  return `${label}: ${listed.join(", ")}${rest > 0 ? ` and ${rest} more` : ""}.`;
}

/** What is particular to this server and caller. It goes in a description: all clients show those. */
function inventory<C extends Caller>({ apis, servers, defaultApi }: View<C>): string {
  const others = [...apis.keys()].filter((name) => name !== defaultApi);
  return [
    names("APIs", defaultApi === undefined ? others : [`${defaultApi} (default)`, ...others]),
    names("MCP servers", [...servers.keys()]),
  ]
    .filter(Boolean)
    .join(" ");
}

export interface Handlers {
  search(code: string, signal: AbortSignal): Promise<ToolResult>;
  execute(code: string, dryRun: boolean, signal: AbortSignal): Promise<ToolResult>;
}

export function createServer<C extends Caller>(
  info: { name: string; version: string },
  view: View<C>,
  limits: Limits,
  handlers: Handlers,
): McpServer {
  const server = new McpServer(info, {
    capabilities: { tools: { listChanged: false } },
    instructions: `Write plain JavaScript: search finds operations, execute calls them. Loop, join and filter inside one script, and return only what you need. A script has no network or imports, ${limits.timeoutMs / 1000} s and ${limits.maxRequests} requests. console.log comes back.`,
  });
  const variables = [...view.apis.values()].flatMap((api) =>
    Object.keys(api.options.variables ?? {}),
  );
  server.registerTool(
    "search",
    {
      description: `${SEARCH}\n${inventory(view)}`.trim(),
      inputSchema: searchInput,
      annotations: { readOnlyHint: true, openWorldHint: false },
    },
    ({ code }, { mcpReq }) => handlers.search(code, mcpReq.signal),
  );
  server.registerTool(
    "execute",
    {
      description: `${EXECUTE}\n${names("Global strings", [...new Set(variables)])}`.trim(),
      inputSchema: executeInput,
      annotations: { readOnlyHint: false, destructiveHint: true, openWorldHint: true },
    },
    ({ code, dry_run }, { mcpReq }) => handlers.execute(code, dry_run === true, mcpReq.signal),
  );
  return server;
}
