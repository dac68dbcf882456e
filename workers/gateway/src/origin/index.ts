import { proxyReadTimeout } from "@selvedge/contract/cache";
import type { Handler, Visit } from "../visit.ts";
import { fail, failureOf } from "./failure.ts";
import { isLooping, originRequestHeaders, visitorResponseHeaders } from "./headers.ts";
import { send } from "./send.ts";

export const origin: Handler = async (visit) => {
  const { request, url, config } = visit;
  const { requestId } = visit.client;
  if (isLooping(request)) return fail({ kind: "proxy_loop_detected", requestId });

  // With no origin set, a Worker on a route reaches the server that the zone's DNS names.
  const base = new URL(config.origin ?? url.origin);
  const { method } = request;
  const response = await send(base.href.replace(/\/$/, "") + url.pathname + url.search, {
    method,
    headers: originRequestHeaders(visit),
    body: method === "GET" || method === "HEAD" ? null : request.body,
    timeoutMs: readTimeoutMs(visit),
    requestId,
  });
  if (failureOf(response)) return response;

  const { status, statusText, webSocket } = response;
  const headers = visitorResponseHeaders(response, { base, site: url });
  return new Response(response.body, {
    status,
    statusText,
    headers,
    webSocket,
    encodeBody: "manual",
  });
};

export function readTimeoutMs({ notes, zone }: Visit): number {
  return (notes.cacheOverrides?.read_timeout ?? zone.read(proxyReadTimeout)) * 1000;
}
