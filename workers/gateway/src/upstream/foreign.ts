import type { Upstream } from "../visit.ts";
import { FORWARDING_FIELDS, visitorResponse } from "./headers.ts";
import { internetOf, readTimeoutMs, send } from "./send.ts";

/** The origin of a route that leads to another site. No pool can have this name. */
export const FOREIGN_ORIGIN = { pool: "" };

/** Another site, such as the source of an image. It learns nothing about the visitor. */
export const foreign: Upstream = async (visit, { method, headers: forwarded }) => {
  const headers = new Headers(forwarded);
  for (const name of FORWARDING_FIELDS.keys()) headers.delete(name);
  const reply = await send(internetOf(visit.env), visit.route.url.href, {
    method,
    headers,
    timeoutMs: readTimeoutMs(visit),
    requestId: visit.client.requestId,
  });
  return reply.response ? { response: visitorResponse(reply.response) } : reply;
};
