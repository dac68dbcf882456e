import { DEFAULT_POOL } from "@selvedge/config";
import type { Reply } from "@selvedge/http-cache/engine";
import { ignore } from "@selvedge/platform/streams";
import type { Outgoing, RoutedVisit, Upstream } from "../visit.ts";
import { fail } from "./failure.ts";
import { isLooping, originRequestHeaders, visitorResponse } from "./headers.ts";
import { watchPools } from "./health.ts";
import { allPools, type Pool, type Server } from "./pools.ts";
import { internetOf, isRepeatable, readTimeoutMs, send } from "./send.ts";
import { isListening, type Transport, transportTo } from "./transport.ts";

/** How a proxy in front of an application says that the application is not there. */
const UNAVAILABLE = new Set([502, 503, 504]);

/** The pool that the route names, with failover in order. */
export const origin: Upstream = async (visit, outgoing) => {
  const { request, route, config, client, url } = visit;
  const { requestId } = client;
  if (isLooping(request)) return fail({ kind: "proxy_loop_detected", requestId });
  const pool = allPools(config).get(route.origin.pool);
  if (pool) return askPool(visit, pool, outgoing).finally(() => watchPools(visit));
  // With no origin set, a Worker on a route reaches the server that the zone's DNS names.
  if (route.origin.pool === DEFAULT_POOL) {
    return exchange(visit, { base: new URL(url.origin), fetch: internetOf(visit.env) }, outgoing);
  }
  const error = `A rule names the origin "${route.origin.pool}", which the configuration lacks`;
  return fail({ kind: "destination_unavailable", requestId }, error);
};

async function askPool(visit: RoutedVisit, pool: Pool, outgoing: Outgoing): Promise<Reply> {
  const [first, ...spares] = pool.candidates(Date.now());
  let server = first as Server;
  for (const spare of spares) {
    if (isRepeatable(outgoing)) {
      const reply = await ask(visit, pool, server, outgoing);
      if (reply.response && !UNAVAILABLE.has(reply.response.status)) return reply;
      reply.response?.body?.cancel().catch(ignore);
    } else if (await isListening(visit.env, pool, server)) break;
    else server.failed(Date.now());
    server = spare;
  }
  return ask(visit, pool, server, outgoing);
}

async function ask(visit: RoutedVisit, pool: Pool, server: Server, outgoing: Outgoing) {
  const { env, url, route, trace } = visit;
  const transport = transportTo(env, pool, server, {
    siteHost: url.host,
    ruleHost: route.origin.host,
    isRepeatable: isRepeatable(outgoing),
  });
  const started = Date.now();
  const reply = await exchange(visit, transport, outgoing, server);
  trace.add({ originServer: server.name });

  const now = Date.now();
  // An upload that fails may be the visitor's doing, and its time is theirs.
  if (outgoing.body) return reply;
  if (!reply.response) server.failed(now);
  else if (UNAVAILABLE.has(reply.response.status)) server.erred(now);
  else {
    server.answered(now - started);
    if (!pool.config.health_check) server.state = "up";
  }
  return reply;
}

async function exchange(
  visit: RoutedVisit,
  { base, fetch }: Transport,
  { method, headers, body }: Outgoing,
  server?: Server,
): Promise<Reply> {
  const { pathname, search } = visit.route.target;
  const addresses = { base, site: visit.url, serverHost: server && URL.parse(server.url)?.host };
  const reply = await send(fetch, base.href.replace(/\/$/, "") + pathname + search, {
    method,
    headers: originRequestHeaders(visit, headers, addresses),
    body,
    timeoutMs: readTimeoutMs(visit),
    requestId: visit.client.requestId,
  });
  return reply.response ? { response: visitorResponse(reply.response, addresses) } : reply;
}
