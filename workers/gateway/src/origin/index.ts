import { proxyReadTimeout } from "@selvedge/contract/cache";
import type { Handler, Visit } from "../visit.ts";
import { failureOf, failureResponse } from "./failure.ts";
import { isLooping, originRequestHeaders, visitorResponseHeaders } from "./headers.ts";
import { send } from "./send.ts";

export const origin: Handler = async (visit) => {
  const { request, url, config } = visit;
  if (isLooping(request)) return failureResponse("proxy_loop_detected");

  // With no origin set, a Worker on a route reaches the server that the zone's DNS names.
  const base = new URL(config.origin ?? url.origin);
  const { method } = request;
  const response = await send(base.href.replace(/\/$/, "") + url.pathname + url.search, {
    method,
    headers: originRequestHeaders(visit),
    body: method === "GET" || method === "HEAD" ? null : request.body,
    timeoutMs: readTimeoutMs(visit),
  });
  if (failureOf(response)) return response;

  const { status, statusText, webSocket } = response;
  const headers = visitorResponseHeaders(response, base, url);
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
