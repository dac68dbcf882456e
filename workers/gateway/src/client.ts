import { type Config, type ConfigEnv, isLocal } from "@selvedge/config";
import type { Client, Geo } from "@selvedge/contract/client";

/** Takes the sender's address only from a source that the sender cannot write to. */
export function identifyClient(request: Request, env: ConfigEnv, config: Config): Client {
  const requestId = crypto.randomUUID();
  const local = isLocal(env);
  const peer = local ? socketAddress(request) : request.headers.get("cf-connecting-ip");
  const ip = forwardedAddress(request, config) ?? peer ?? "0.0.0.0";
  return { requestId, ip, geo: local ? {} : locate(request) };
}

/** The owner's proxy appends the address that it saw, so only the last one counts. */
function forwardedAddress(request: Request, { client_ip_header }: Config): string | undefined {
  if (!client_ip_header) return undefined;
  const last = request.headers.get(client_ip_header)?.split(",").at(-1)?.trim();
  return last && /^[\da-f:.]{2,45}$/i.test(last) ? last : undefined;
}

/** workerd gives the peer as `192.0.2.1:port` or `[2001:db8::1]:port`. */
function socketAddress(request: Request): string | undefined {
  const peer = request.cf?.clientIp;
  if (typeof peer !== "string") return undefined;
  const host = peer.slice(0, peer.lastIndexOf(":"));
  return host.startsWith("[") ? host.slice(1, -1).replace(/^::ffff:(?=\d+\.)/, "") : host;
}

function locate(request: Request): Geo {
  const { country, continent, region, city, colo, asn, asOrganization } = (request.cf ?? {}) as Geo;
  return { country, continent, region, city, colo, asn, asOrganization };
}
