import { waitUntil } from "cloudflare:workers";
import { createMcpHandler, type ServerContext } from "@modelcontextprotocol/server";
import { asObject, isObject } from "@selvedge/openapi-index";
import type { View } from "../catalog.ts";
import type { ExecuteCall, Executed } from "../execution.ts";
import type { Limits } from "../limits.ts";
import type { Caller, CallOptions } from "../options.ts";
import type { ToolResult } from "../report.ts";
import { within } from "../timing.ts";
import { Call, withProgress } from "./call.ts";
import { Signals } from "./signals.ts";
import { createServer } from "./tools.ts";

const MAX_MESSAGE_BYTES = 4 * 1024 * 1024;
/** How long the status waits, in case the script turns out to lack a scope. */
const STATUS_WAIT_MS = 3000;

export interface Service<C extends Caller> {
  info: { name: string; version: string };
  view: View<C>;
  limits: Limits;
  elicit: boolean;
  search(code: string, options: CallOptions): Promise<ToolResult>;
  execute(code: string, call: ExecuteCall): Promise<Executed>;
}

/** Answers one request of MCP's Streamable HTTP transport. */
export async function serveMcp<C extends Caller>(request: Request, caller: C, service: Service<C>) {
  const parsedBody = await peek(request);
  const messages = [parsedBody].flat().filter(isObject);
  const signals = new Signals(request, caller.storage);
  for (const message of messages) await signals.post(message);

  const call = new Call(caller, signals, service.elicit);
  const finished = Promise.withResolvers<unknown>();
  const run = <T>(context: ServerContext, work: Promise<T>) => {
    // A client that hangs up would otherwise end the call at any point, before it is audited.
    waitUntil(work.then(finished.resolve));
    return withProgress(context, work);
  };
  const server = () =>
    createServer(service.info, service.view, service.limits, {
      search: (code, context) => run(context, service.search(code, context.mcpReq)),
      execute: (code, options, context) =>
        run(
          context,
          call.run(context, (more) => service.execute(code, { ...options, ...more })),
        ),
    });
  const executes = messages.some(({ params }) => asObject(params).name === "execute");
  const handler = createMcpHandler(server, { responseMode: executes ? "sse" : "auto" });
  const response = await handler.fetch(request, { parsedBody });

  const opening = messages.find(({ method }) => method === "initialize");
  if (opening && response.ok) {
    response.headers.set(
      "mcp-session-id",
      Signals.newSession(asObject(opening.params).capabilities),
    );
  }
  if (!executes || !response.headers.get("content-type")?.includes("event-stream")) return response;
  if (caller.challenge && messages.length === 1) {
    await within(STATUS_WAIT_MS, Promise.race([finished.promise, call.stream.wanted]), () => {});
    if (call.challenge) {
      await response.body?.cancel();
      const headers = { "www-authenticate": call.challenge };
      return Response.json({ error: "insufficient_scope" }, { status: 403, headers });
    }
  }
  const carried = call.stream.carry(response);
  waitUntil(carried.ended);
  return carried.response;
}

/** The body, if it is JSON within the limit. Otherwise the SDK reads it, and says what is wrong. */
async function peek(request: Request): Promise<unknown> {
  if (Number(request.headers.get("content-length")) > MAX_MESSAGE_BYTES) return undefined;
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of request.clone().body?.values({ preventCancel: true }) ?? []) {
    size += chunk.length;
    if (size > MAX_MESSAGE_BYTES) return undefined;
    chunks.push(chunk);
  }
  return new Response(new Blob(chunks)).json().catch(() => undefined);
}
