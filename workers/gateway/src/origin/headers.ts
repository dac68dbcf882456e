import { endToEndHeaders, normaliseAcceptEncoding, splitNames } from "@selvedge/http-cache";
import type { Visit } from "../visit.ts";
import { type Addresses, relocateHeaders } from "./relocate.ts";

const LOOP_MARK = "selvedge";
/** Selvedges that one request may pass through before it counts as going in circles. */
export const MAX_HOPS = 4;

/**
 * Fields through which a visitor could pose as a proxy. Frameworks build links from these or route
 * by them, and the result would be cached for everyone.
 */
const PROXY_FIELDS =
  /^(forwarded|x-forwarded-.*|x-real-ip|true-client-ip|x-host|x-original-url|x-rewrite-url|cf-(connecting-ipv?6?|ipcountry|cache-status))$/;
const INTERNAL_FIELDS = /^(x-)?selvedge-/;

export function isLooping({ headers }: Request): boolean {
  return splitNames(headers.get("cdn-loop")).filter((id) => id === LOOP_MARK).length >= MAX_HOPS;
}

/** On Cloudflare the header has been rewritten by the time that a Worker sees it. */
function acceptedEncodings({ cf, headers }: Request): string {
  const original = cf?.clientAcceptEncoding;
  return normaliseAcceptEncoding(
    typeof original === "string" ? original : headers.get("accept-encoding"),
  );
}

/**
 * The request's fields as the origin will get them. The cache goes by these too, or a response that
 * varies on a field which is added or removed here would be stored as the wrong variant.
 */
export function forwardedHeaders({ request, url, client }: Visit): Headers {
  const headers = endToEndHeaders(request.headers, (field) => {
    // CGI-style servers read `_` as `-`.
    const name = field.replaceAll("_", "-");
    return (
      name === "host" || name === "expect" || PROXY_FIELDS.test(name) || INTERNAL_FIELDS.test(name)
    );
  });
  headers.set("accept-encoding", acceptedEncodings(request));
  headers.set("x-forwarded-for", client.ip);
  headers.set("x-forwarded-host", url.host);
  headers.set("x-forwarded-proto", url.protocol.slice(0, -1));
  headers.set("x-real-ip", client.ip);
  headers.set("cf-connecting-ip", client.ip);
  if (client.geo.country) headers.set("cf-ipcountry", client.geo.country);
  return headers;
}

export function originRequestHeaders(visit: Visit): Headers {
  const headers = forwardedHeaders(visit);
  if (isWebSocket(visit.request)) headers.set("upgrade", "websocket");
  if (!headers.has("x-request-id")) headers.set("x-request-id", visit.client.requestId);
  // Not Via: nginx stops compressing when it sees one.
  headers.append("cdn-loop", LOOP_MARK);
  return headers;
}

export function isWebSocket({ headers }: Request): boolean {
  return headers.get("upgrade")?.toLowerCase() === "websocket";
}

export function visitorResponseHeaders(response: Response, addresses: Addresses): Headers {
  const headers = endToEndHeaders(response.headers, (name) => INTERNAL_FIELDS.test(name));
  relocateHeaders(headers, addresses);
  return headers;
}
