import { READ_ONLY_HEADER } from "@selvedge/contract/api";
import { inSessions } from "@selvedge/contract/session";
import type { Handler } from "../../visit.ts";
import { refreshZone } from "../../zone/sync.ts";
import { forward } from "./forward.ts";

// Whoever changes the zone sees the change on their very next request. Under `selvedge start` the
// API has told every gateway before it answers. On Cloudflare this isolate asks.

const HEARTBEAT = ":".charCodeAt(0);

export const serveApi: Handler = async (visit) => {
  const response = await forward(visit, "API");
  const isRead = visit.request.method === "GET" || response.headers.has(READ_ONLY_HEADER);
  if (response.ok && !isRead && !visit.env.SUPERVISOR) await refreshZone(visit.env);
  return response;
};

export const serveMcp: Handler = async (visit) => {
  const response = await forward(visit, "MCP");
  if (visit.env.SUPERVISOR || visit.request.method !== "POST" || !response.ok || !response.body)
    return response;
  // A streamed reply begins before the agent's code has run, so each chunk may follow a change.
  const env = inSessions(visit.env, "API");
  const watch = new TransformStream({
    async transform(chunk, controller) {
      if (chunk[0] !== HEARTBEAT || chunk.length > 3) await refreshZone(env);
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(watch), response);
};
