import { deployedNamesOf, isListed, isLocal, isLoopback } from "@selvedge/config";
import type { Visit } from "./visit.ts";

/** The names under which an owner reaches a server from that same machine. */
function isFromLoopback({ url, client, config, env }: Visit): boolean {
  if (!isLoopback(url.hostname)) return false;
  return !isLocal(env) || isLoopback(config.host) || isLoopback(client.ip);
}

/** A deployment that has another name for its site keeps its workers.dev name for its owner. */
function isSpareName({ url: { hostname }, config, env }: Visit): boolean {
  if (isLocal(env) || !hostname.endsWith(".workers.dev")) return false;
  const names = config.hosts ?? deployedNamesOf(config);
  return names.length > 0 && !isListed(names, hostname);
}

export function servesSite(visit: Visit): boolean {
  const { hosts } = visit.config;
  return hosts ? isListed(hosts, visit.url.hostname) : !isSpareName(visit);
}

/** The dashboard and the consent page hold the owner's session, so no site's script may be there. */
export function servesAdminPages(visit: Visit): boolean {
  const { admin_hosts } = visit.config;
  if (isFromLoopback(visit)) return true;
  return admin_hosts ? isListed(admin_hosts, visit.url.hostname) : isSpareName(visit);
}

/**
 * The API and MCP take a token, so by default a public server offers them on the site's hosts too.
 * One on loopback does not: a page that rebinds its DNS name to it still sends that name.
 */
export function servesApi(visit: Visit): boolean {
  if (servesAdminPages(visit)) return true;
  const { config, env } = visit;
  const isPrivate = isLocal(env) && isLoopback(config.host) && !config.hosts;
  return !config.admin_hosts && !isPrivate && servesSite(visit);
}
