import { randomUUID } from "node:crypto";
import { Server } from "@modelcontextprotocol/sdk/server/index.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  CallToolRequestSchema,
  ListToolsRequestSchema,
  type Tool,
} from "@modelcontextprotocol/sdk/types.js";
import { startOrigin } from "@selvedge/testing";

const inputSchema = {
  type: "object",
  properties: { id: { type: "string" } },
} satisfies Tool["inputSchema"];
const reads = { inputSchema, annotations: { readOnlyHint: true } };

/** An upstream MCP server on loopback that lists one tool to a page. */
export async function startToolServer() {
  const tools: Tool[] = [
    { name: "get_note", description: "Reads a sticky note.", ...reads },
    { name: "shred_note", description: "Shreds a sticky note.", inputSchema },
    { name: "whoami", description: "Echoes the credential.", ...reads },
    { name: "broken", description: "Always fails.", ...reads },
    { name: "stuck", description: "Never answers.", ...reads },
  ];
  const calls: { name: string; authorization: string | undefined }[] = [];

  const origin = await startOrigin(async (request, response) => {
    const { authorization } = request.headers;
    const server = new Server({ name: "notes", version: "1" }, { capabilities: { tools: {} } });
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => {
      const next = Number(params?.cursor ?? 0) + 1;
      return { tools: tools.slice(next - 1, next), nextCursor: tools[next] && String(next) };
    });
    server.setRequestHandler(
      CallToolRequestSchema,
      async ({ params: { name, arguments: input } }) => {
        calls.push({ name, authorization });
        if (name === "stuck") await new Promise(() => {});
        if (name === "broken")
          return { isError: true, content: [{ type: "text", text: "out of paper" }] };
        if (name === "whoami")
          return { content: [{ type: "text", text: `You sent ${authorization}` }] };
        return { content: [], structuredContent: { tool: name, ...input } };
      },
    );
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: undefined });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  return { ...origin, url: `${origin.url}/mcp`, tools, calls };
}

/** The reference server, with sessions. Its own launcher would listen on every interface. */
export async function startEverythingServer() {
  const entry = "@modelcontextprotocol/server-everything/dist/server/index.js";
  const { createServer } = await import(entry);
  const sessions = new Map<unknown, StreamableHTTPServerTransport>();

  const origin = await startOrigin(async (request, response) => {
    const known = sessions.get(request.headers["mcp-session-id"]);
    if (known) return known.handleRequest(request, response);
    const { server, cleanup } = createServer();
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (id) => void sessions.set(id, transport),
      onsessionclosed(id) {
        sessions.delete(id);
        cleanup(id);
      },
    });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  });
  return { ...origin, url: `${origin.url}/mcp`, sessions };
}
