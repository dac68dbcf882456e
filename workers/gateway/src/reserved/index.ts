import {
  OAUTH_PATH,
  RESOURCE_METADATA_PATH,
  SERVER_METADATA_PATH,
} from "@selvedge/contract/agents";
import { API_BASE_PATH } from "@selvedge/contract/api";
import type { Handler, Stage } from "../visit.ts";
import { serveApi, serveDashboard, serveMcp, serveOAuth } from "./admin.ts";
import { forward } from "./forward.ts";
import { serveHealth } from "./health.ts";
import { speedRoute } from "./speed.ts";

/** Answers Selvedge's own routes. Every other path belongs to the site. */
export const reserved: Stage = (visit, next) => (routeOf(visit.url.pathname) ?? next)(visit);

const servePublicFile: Handler = (visit) => forward(visit, "API");

function routeOf(path: string): Handler | undefined {
  if (path === "/mcp") return serveMcp;
  if (path === RESOURCE_METADATA_PATH || path === SERVER_METADATA_PATH) return serveOAuth;
  if (isUnder(OAUTH_PATH, path)) return serveOAuth;
  if (isUnder(API_BASE_PATH, path)) return serveApi;
  if (path === "/_edge/health") return serveHealth;
  if (path === "/_edge/speed" || isUnder("/_edge/assets", path)) return servePublicFile;
  // Images are the site's traffic: they pass the firewall and are cached and recorded.
  if (isUnder("/_edge/image", path)) return undefined;
  return speedRoute(path) ?? (isUnder("/_edge", path) ? serveDashboard : undefined);
}

function isUnder(prefix: string, path: string): boolean {
  return path.startsWith(prefix) && (path.length === prefix.length || path[prefix.length] === "/");
}
