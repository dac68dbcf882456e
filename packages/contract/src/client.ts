/** Where Cloudflare places a visitor. Local runs know none of this, and invent none. */
export interface Geo {
  country?: string;
  continent?: string;
  region?: string;
  city?: string;
  colo?: string;
  asn?: number;
  asOrganization?: string;
}

/** What the gateway has established about a request's sender. */
export interface Client {
  requestId: string;
  ip: string;
  geo: Geo;
}

const CLIENT_HEADER = "x-selvedge-client";

/** Hands a request to another Worker, replacing whatever the sender claimed in this header. */
export function withClient(request: Request, client: Client): Request {
  const forwarded = new Request(request, { redirect: "manual" });
  forwarded.headers.set(CLIENT_HEADER, encodeURIComponent(JSON.stringify(client)));
  return forwarded;
}

/** The sender, or undefined for a request that did not come through the gateway. */
export function clientOf(request: Request): Client | undefined {
  const header = request.headers.get(CLIENT_HEADER);
  return header === null ? undefined : JSON.parse(decodeURIComponent(header));
}
