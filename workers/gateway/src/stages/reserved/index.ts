import { CHALLENGE_PATH } from "@selvedge/challenge";
import {
  OAUTH_PATH,
  RESOURCE_METADATA_PATH,
  SERVER_METADATA_PATH,
} from "@selvedge/contract/agents";
import { API_BASE_PATH } from "@selvedge/contract/api";
import { CHECKUP_PATH, PROBE_PATH } from "@selvedge/contract/doctor";
import { serveChallenge } from "../../clearance.ts";
import { servesAdminPages, servesApi, servesSite } from "../../hosts.ts";
import type { Handler, Stage, Visit } from "../../visit.ts";
import { serveApi, serveMcp } from "./admin.ts";
import { serveCheckup, serveProbe } from "./doctor.ts";
import { forward, refusal } from "./forward.ts";
import { serveHealth } from "./health.ts";
import { serveMetrics } from "./metrics.ts";
import { speedRoute } from "./speed.ts";

const WRONG_HOST = 10_403;

/** Answers Selvedge's own routes. Every other path belongs to the site. */
export const reserved: Stage = (visit, next) => {
  const path = visit.url.pathname;
  if (path === "/_edge/health") return serveHealth(visit);
  if (path === PROBE_PATH && (servesSite(visit) || servesApi(visit))) return serveProbe(visit);
  const admin = adminRoute(visit, path);
  if (admin) return admin(visit);
  if (servesSite(visit)) return (publicRoute(visit, path) ?? next)(visit);
  if (!servesAdminPages(visit)) return misdirected(visit);
  // The dashboard's image playground and speed test work on its own host too.
  return (publicRoute(visit, path) ?? (isOwnImage(path) ? next : misdirected))(visit);
};

const serveFile: Handler = (visit) => forward(visit, "API");
const serveOAuth: Handler = (visit) => forward(visit, "MCP");

const misdirected: Handler = async () =>
  new Response("421 Misdirected Request: this server has no site with that name.\n", {
    status: 421,
    headers: { "cache-control": "no-store" },
  });

const wrongHost: Handler = async () =>
  refusal(403, WRONG_HOST, "This page answers only on loopback and on the hosts in admin_hosts");

/** On any other host, such a path is the site's, or is refused. */
function adminRoute(visit: Visit, path: string): Handler | undefined {
  if (path === "/_edge/metrics") return servesApi(visit) ? serveMetrics : undefined;
  if (path === CHECKUP_PATH) return servesApi(visit) ? serveCheckup : undefined;
  if (path === "/mcp") return servesApi(visit) ? serveMcp : undefined;
  if (isUnder(API_BASE_PATH, path)) return servesApi(visit) ? serveApi : undefined;
  const isOAuth =
    path === RESOURCE_METADATA_PATH || path === SERVER_METADATA_PATH || isUnder(OAUTH_PATH, path);
  return isOAuth && servesAdminPages(visit) ? serveOAuth : undefined;
}

function publicRoute(visit: Visit, path: string): Handler | undefined {
  if (path === CHALLENGE_PATH) return serveChallenge;
  const speed = speedRoute(visit, path);
  // Images are the site's traffic: they pass the firewall and are cached and recorded.
  if (speed || !isUnder("/_edge", path) || isOwnImage(path)) return speed;
  return isUnder("/_edge/assets", path) || servesAdminPages(visit) ? serveFile : wrongHost;
}

function isOwnImage(path: string): boolean {
  return isUnder("/_edge/image", path);
}

function isUnder(prefix: string, path: string): boolean {
  return path.startsWith(prefix) && (path.length === prefix.length || path[prefix.length] === "/");
}
