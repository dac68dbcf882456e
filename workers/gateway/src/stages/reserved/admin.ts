import { READ_ONLY_HEADER } from "@selvedge/contract/api";
import type { Handler } from "../../visit.ts";
import { expireZone, refreshZone } from "../../zone/sync.ts";
import { forward } from "./forward.ts";

export const serveApi: Handler = async (visit) => {
  const response = await forward(visit, "API");
  // Whoever changes the zone sees the change on their very next request.
  const isRead = visit.request.method === "GET" || response.headers.has(READ_ONLY_HEADER);
  if (response.ok && !isRead) await refreshZone(visit.env);
  return response;
};

export const serveMcp: Handler = async (visit) => {
  const response = await forward(visit, "MCP");
  if (visit.request.method !== "POST" || !response.ok || !response.body) return response;
  // A streamed reply begins before the agent's code has run, so each chunk may follow a change.
  const watch = new TransformStream({
    transform(chunk, controller) {
      expireZone();
      controller.enqueue(chunk);
    },
  });
  return new Response(response.body.pipeThrough(watch), response);
};
