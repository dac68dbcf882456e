import type { Config } from "./schema.ts";
import { poolsOf } from "./sections/origins.ts";

/** Whether a host name is among these, where `*` at the start stands for any text. */
export function isListed(hosts: readonly string[], hostname: string): boolean {
  const name = hostname.replace(/\.$/, "");
  return hosts.some((host) => (host[0] === "*" ? name.endsWith(host.slice(1)) : host === name));
}

/** The names, some with a wildcard, under which Cloudflare sends requests to the gateway. */
export function deployedNamesOf({ deploy: { domains, routes } }: Config): string[] {
  const routed = routes.map(({ pattern }) => pattern.replace(/^https?:\/\/|\/.*/g, ""));
  return [...domains, ...routed.map((name) => name.toLowerCase())];
}

/** The site's names that have no wildcard, the main one first. */
export function siteNamesOf(config: Config): string[] {
  // `*example.com` is how a route says a domain and all below it.
  return (config.hosts ?? deployedNamesOf(config))
    .filter((name) => !name.startsWith("*."))
    .map((name) => name.replace(/^\*/, ""));
}

/** Whether every origin is in the same Cloudflare zone as this host, as a route's own server is. */
export function hasOriginsInZone(config: Config, hostname: string): boolean {
  const zones = [config.zone_name, ...config.deploy.routes.map((route) => route.zone_name)];
  const servers = Object.values(poolsOf(config)).flatMap(({ urls }) => urls);
  const names = [hostname, ...servers.map((url) => new URL(url).hostname)];
  return zones.some((zone) => zone && names.every((name) => isListed([zone, `*.${zone}`], name)));
}
