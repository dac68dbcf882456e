import type { Client } from "@selvedge/contract/client";

const SHARED = {
  "cache-control": "no-store, no-transform",
  // No route reads a cookie or a token, so any page may use them.
  "access-control-allow-origin": "*",
  "access-control-expose-headers": "*",
  "timing-allow-origin": "*",
  "x-content-type-options": "nosniff",
};

/** Adds the headers that every answer carries, refusals included. */
export function finish(response: Response, { ip, geo }: Client, started: number): Response {
  const { headers } = response;
  for (const [name, value] of Object.entries(SHARED)) headers.set(name, value);
  const { asn, colo, country, city } = geo;
  const meta = { ip, asn, colo, country, city: city && encodeURI(city), "request-time": started };
  for (const [name, value] of Object.entries(meta)) {
    if (value !== undefined) headers.set(`cf-meta-${name}`, String(value));
  }
  return response;
}

export function preflight(request: Request, methods: string): Response {
  return new Response(null, {
    status: 204,
    headers: {
      "access-control-allow-methods": methods,
      "access-control-allow-headers": request.headers.get("access-control-request-headers") ?? "",
      "access-control-max-age": "86400",
    },
  });
}
