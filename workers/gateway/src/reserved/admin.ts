import { READ_ONLY_HEADER } from "@selvedge/contract/api";
import type { Handler } from "../visit.ts";
import { expireZone, refreshZone } from "../zone/sync.ts";
import { forward, refusal } from "./forward.ts";

const WRONG_HOST = 10_403;

/** A page that rebinds its own DNS name to this server still sends that name as the Host. */
function onAdminHosts(serve: Handler): Handler {
  return async (visit) => {
    const hosts = visit.config.admin_hosts;
    if (!hosts || hosts.includes(visit.url.hostname)) return serve(visit);
    return refusal(403, WRONG_HOST, "This route answers only on the hosts in admin_hosts");
  };
}

export const serveDashboard = onAdminHosts((visit) => forward(visit, "API"));

export const serveOAuth = onAdminHosts((visit) => forward(visit, "MCP"));

export const serveApi = onAdminHosts(async (visit) => {
  const response = await forward(visit, "API");
  // Whoever changes the zone sees the change on their very next request.
  const isRead = visit.request.method === "GET" || response.headers.has(READ_ONLY_HEADER);
  if (response.ok && !isRead) await refreshZone(visit.env);
  return response;
});

export const serveMcp = onAdminHosts(async (visit) => {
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
});
