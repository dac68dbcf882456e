import {
  type AnalyticsEvent,
  contentTypeName,
  describeUserAgent,
  queryNamesOf,
  refererHostOf,
  visitsOf,
} from "@selvedge/analytics";
import type { Visit } from "../visit.ts";

declare module "../visit.ts" {
  interface Notes {
    /** The action of the firewall event that decided the request. */
    securityAction?: string | undefined;
  }
}

export function declaredLength(headers: Headers): number | undefined {
  const header = headers.get("content-length");
  return header === null ? undefined : Number(header);
}

/** Everything about a request but the bytes sent. With no response, the gateway itself failed. */
export function httpEvent(visit: Visit, time: number, response?: Response): AnalyticsEvent<"http"> {
  const { request, url, notes, client } = visit;
  const { headers, cf } = request as Request<unknown, IncomingRequestCfProperties>;
  const userAgent = headers.get("user-agent") ?? "";
  const { device, browser, os } = describeUserAgent(userAgent);
  // One literal, with no spreading: this runs for every cache hit.
  const event = {
    time,
    address: client.ip,
    cacheStatus: notes.cache?.status ?? "none",
    cacheReason: notes.cache?.reason,
    ttl: notes.cache?.ttl,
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
    originStatus: notes.originStatus,
    originMs: notes.originMs,
    ttfbMs: Date.now() - time,
    imageBytesSaved: notes.bytesSaved,
    attackScore: notes.attackScore,
    securityAction: notes.securityAction,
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

export function firewallEvent(visit: Visit, match: FirewallMatch): AnalyticsEvent<"firewall"> {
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
    attackScore: visit.notes.attackScore,
    country: client.geo.country,
    colo: client.geo.colo,
    asn: client.geo.asn,
    ...match,
  };
}
