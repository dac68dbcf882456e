import {
  type AnalyticsEvent,
  contentTypeName,
  describeUserAgent,
  queryNamesOf,
  refererHostOf,
  visitsOf,
} from "@selvedge/analytics";
import { eventDetails } from "@selvedge/contract/firewall";
import { declaredLength } from "@selvedge/platform/streams";
import type { Visit } from "../visit.ts";
import { recordEvent } from "./recorder.ts";

/** Everything about a request but the bytes sent. With no response, the gateway itself failed. */
export function httpEvent(visit: Visit, time: number, response?: Response): AnalyticsEvent<"http"> {
  const { request, url, client } = visit;
  const { seen } = visit.trace;
  const { headers, cf } = request as Request<unknown, IncomingRequestCfProperties>;
  const userAgent = headers.get("user-agent") ?? "";
  const { device, browser, os } = describeUserAgent(userAgent);
  // One literal, with no spreading: this runs for every cache hit.
  const event = {
    time,
    address: client.ip,
    cacheStatus: seen.cache?.status ?? "none",
    cacheReason: seen.cache?.reason,
    ttl: seen.cache?.ttl,
    host: url.hostname,
    path: url.pathname,
    queryNames: queryNamesOf(url.search),
    method: request.method,
    scheme: url.protocol.slice(0, -1),
    protocol: cf?.httpProtocol,
    tlsVersion: cf?.tlsVersion,
    refererHost: refererHostOf(headers.get("referer")),
    requestBytes: declaredLength(headers),
    status: response?.status ?? 500,
    contentType: contentTypeName(response?.headers.get("content-type")),
    originStatus: seen.originStatus,
    originServer: seen.originServer,
    guest: seen.guest,
    variantMark: seen.variantMark,
    originMs: seen.originMs,
    ttfbMs: Date.now() - time,
    imageBytesSaved:
      response?.status === 200 && request.method === "GET" ? seen.bytesSaved : undefined,
    attackScore: seen.attackScore,
    securityAction: seen.securityAction,
    country: client.geo.country,
    colo: client.geo.colo,
    asn: client.geo.asn,
    userAgent,
    device,
    browser,
    os,
    bytes: 0,
    visits: 0,
  };
  event.visits = visitsOf(event);
  return event;
}

export type FirewallMatch = Omit<AnalyticsEvent<"firewall">, "time">;

/** Records that a rule, a rate limit or a hash list matched the request. */
export function recordFirewallEvent(visit: Visit, match: FirewallMatch, excerpt = () => ""): void {
  const { trace, zone, client } = visit;
  if (trace.seen.securityAction !== "block") trace.add({ securityAction: match.action });
  const details = zone.read(eventDetails) === "on" && { clientIp: client.ip, excerpt: excerpt() };
  recordEvent(visit, "firewall", Object.assign(firewallEvent(visit, match), { details }));
}

function firewallEvent(visit: Visit, match: FirewallMatch): AnalyticsEvent<"firewall"> {
  const { request, url, client } = visit;
  return {
    time: Date.now(),
    requestId: client.requestId,
    host: url.hostname,
    path: url.pathname,
    method: request.method,
    scheme: url.protocol.slice(0, -1),
    protocol: (request.cf as IncomingRequestCfProperties | undefined)?.httpProtocol,
    refererHost: refererHostOf(request.headers.get("referer")),
    userAgent: request.headers.get("user-agent") ?? "",
    attackScore: visit.trace.seen.attackScore,
    country: client.geo.country,
    colo: client.geo.colo,
    asn: client.geo.asn,
    ...match,
  };
}
