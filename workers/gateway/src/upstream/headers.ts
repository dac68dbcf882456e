import {
  endToEndHeaders,
  type Fields,
  isHopByHop,
  normaliseAcceptEncoding,
  type RequestHead,
  splitNames,
} from "@selvedge/http-cache";
import { editRequestHeaders } from "@selvedge/rules";
import { siteCookies } from "../clearance.ts";
import type { RoutedVisit, Visit } from "../visit.ts";
import { type Addresses, relocateHeaders, relocateToOrigin } from "./relocate.ts";

const LOOP_MARK = "selvedge";
/** Selvedges that one request may pass through before it counts as going in circles. */
const MAX_HOPS = 4;

/**
 * Fields through which a visitor could pose as a proxy. Frameworks build links from these or route
 * by them, and the result would be cached for everyone.
 */
const PROXY_FIELDS =
  /^(forwarded|x-forwarded-.*|x-real-ip|true-client-ip|x-host|x-original-url|x-rewrite-url|cf-(connecting-ipv?6?|ipcountry|cache-status))$/;
const INTERNAL_FIELDS = /^(x-)?selvedge-/;

/** The fields that say who is asking and for what site. */
export const FORWARDING_FIELDS = new Map<string, (visit: Visit) => string | undefined>([
  ["x-forwarded-for", ({ client }) => client.ip],
  ["x-forwarded-host", ({ url }) => url.host],
  ["x-forwarded-proto", ({ url }) => url.protocol.slice(0, -1)],
  ["x-real-ip", ({ client }) => client.ip],
  ["cf-connecting-ip", ({ client }) => client.ip],
  ["cf-ipcountry", ({ client }) => client.geo.country],
]);
const OWN_FIELDS = new Map(FORWARDING_FIELDS)
  .set("accept-encoding", ({ request }) => acceptedEncodings(request))
  .set("cookie", ({ request }) => siteCookies(request.headers));

export function isLooping({ headers }: Request): boolean {
  return splitNames(headers.get("cdn-loop")).filter((id) => id === LOOP_MARK).length >= MAX_HOPS;
}

function isWebSocket({ headers }: Request): boolean {
  return headers.get("upgrade")?.toLowerCase() === "websocket";
}

/** On Cloudflare the header has been rewritten by the time that a Worker sees it. */
export function acceptedEncodings({ cf, headers }: Request): string {
  const original = cf?.clientAcceptEncoding;
  return normaliseAcceptEncoding(
    typeof original === "string" ? original : headers.get("accept-encoding"),
  );
}

/**
 * A program that signs in and asks for no page or image, as a WebDAV client does, may keep or write
 * back what it reads. It gets the origin's own bytes and ETag.
 */
export function wantsOriginal({ headers }: Request): boolean {
  return headers.has("authorization") && !/text\/html|image\//i.test(headers.get("accept") ?? "");
}

function isWithheld(field: string): boolean {
  // CGI-style servers read `_` as `-`.
  const name = field.replaceAll("_", "-");
  return (
    name === "host" || name === "expect" || PROXY_FIELDS.test(name) || INTERNAL_FIELDS.test(name)
  );
}

/**
 * A request's fields as the origin will get them. The cache goes by these too, or a response that
 * varies on a field which is added or removed here would be stored as the wrong variant. A hit
 * looks up only a few, so the whole is copied on demand.
 */
export class ForwardedRequest implements RequestHead, Fields {
  readonly url: URL;
  readonly #visit: Visit;
  #headers: Headers | undefined;

  constructor(visit: Visit, url: URL) {
    this.#visit = visit;
    this.url = url;
  }

  get headers(): Headers {
    if (this.#headers) return this.#headers;
    this.#headers = endToEndHeaders(this.#visit.request.headers, isWithheld);
    for (const [name, read] of OWN_FIELDS) {
      const value = read(this.#visit);
      if (value) this.#headers.set(name, value);
      else this.#headers.delete(name);
    }
    return this.#headers;
  }

  get(field: string): string | null {
    const name = field.toLowerCase();
    const own = OWN_FIELDS.get(name);
    if (own) return own(this.#visit) ?? null;
    const { headers } = this.#visit.request;
    const value = headers.get(name);
    return value === null || isHopByHop(headers, name) || isWithheld(name) ? null : value;
  }

  has(name: string): boolean {
    return this.get(name) !== null;
  }
}

/** Adds what concerns only this one exchange with the origin. */
export function originRequestHeaders(visit: RoutedVisit, forwarded: Headers, addresses: Addresses) {
  const headers = new Headers(forwarded);
  if (isWebSocket(visit.request)) headers.set("upgrade", "websocket");
  if (!headers.has("x-request-id")) headers.set("x-request-id", visit.client.requestId);
  editRequestHeaders(headers, visit.route.requestHeaders);
  // Not Via: nginx stops compressing when it sees one.
  headers.append("cdn-loop", LOOP_MARK);
  relocateToOrigin(headers, addresses);
  return headers;
}

/** The origin's response without what concerns only that connection, and pointing at the site. */
export function visitorResponse(response: Response, addresses?: Addresses): Response {
  const { status, statusText, webSocket, body } = response;
  const headers = endToEndHeaders(response.headers, (name) => INTERNAL_FIELDS.test(name));
  if (addresses) relocateHeaders(headers, addresses);
  return new Response(body, { status, statusText, headers, webSocket, encodeBody: "manual" });
}
