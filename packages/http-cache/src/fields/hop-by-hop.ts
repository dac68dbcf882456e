import { splitNames } from "./list.ts";

const HOP_BY_HOP = new Set([
  "connection",
  "keep-alive",
  "proxy-authenticate",
  "proxy-authentication-info",
  "proxy-authorization",
  "proxy-connection",
  "te",
  "trailer",
  "transfer-encoding",
  "upgrade",
]);

/** Whether a message's field concerns one connection. */
export function isHopByHop(headers: Headers, name: string): boolean {
  return HOP_BY_HOP.has(name) || splitNames(headers.get("connection")).includes(name);
}

/** A copy without the fields that concern one connection (RFC 9110, 7.6.1) or that `drop` names. */
export function endToEndHeaders(headers: Headers, drop: (name: string) => boolean): Headers {
  const listed = splitNames(headers.get("connection"));
  const kept = new Headers(headers);
  // In workerd a callback is cheaper than an iterator.
  headers.forEach((_, name) => {
    if (HOP_BY_HOP.has(name) || listed.includes(name) || drop(name)) kept.delete(name);
  });
  return kept;
}
