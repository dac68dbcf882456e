import type { Config } from "@selvedge/config";
import { bracketed } from "../runtime/address.ts";
import { PEER_HEADER } from "../runtime/process-config.ts";

/** Caddy checks the Host of a call to its admin socket. */
export const ADMIN_HOST = "127.0.0.1";

export interface CaddySetup {
  config: Config;
  ports: { https: number; http: number | undefined };
  /** Caddy's `tls` app. */
  certificates: object;
  adminSocket: string;
  gatewaySocket: string;
  storage: string;
  /** Requests beyond this many wait in Caddy. */
  maxRequests: number;
}

/** Caddy's JSON configuration: it ends TLS, and changes nothing else that it can leave alone. */
export function caddyConfig(setup: CaddySetup): object {
  const { config, ports } = setup;
  const server = (port: number, ...handle: object[]) => ({
    listen: [`${bracketed(config.host)}:${port}`],
    routes: [{ handle }],
    automatic_https: { disable: true },
    read_header_timeout: "15s",
    idle_timeout: "75s",
  });
  const port = ports.https === 443 ? "" : `:${ports.https}`;
  const redirect = {
    handler: "static_response",
    status_code: 308,
    headers: { Location: [`https://{http.request.host}${port}{http.request.uri}`] },
  };
  const unsigned = { handler: "headers", response: { delete: ["Server"] } };
  return {
    admin: {
      listen: `unix/${setup.adminSocket}`,
      origins: [ADMIN_HOST],
      config: { persist: false },
    },
    storage: { module: "file_system", root: setup.storage },
    apps: {
      tls: setup.certificates,
      http: {
        https_port: ports.https,
        http_port: ports.http,
        servers: {
          https: { ...server(ports.https, unsigned, proxy(setup)), tls_connection_policies: [{}] },
          http: ports.http && server(ports.http, unsigned, redirect),
        },
      },
    },
  };
}

function proxy({ config, gatewaySocket, maxRequests }: CaddySetup): object {
  const peer = '\\{"clientIp":"{http.request.remote}","httpProtocol":"{http.request.proto}"\\}';
  // Caddy writes these anew. Behind the owner's own proxy, the gateway needs that proxy's list.
  const keepsList = config.client_ip_header !== undefined;
  return {
    handler: "reverse_proxy",
    upstreams: [{ dial: `unix/${gatewaySocket}` }],
    headers: {
      request: {
        set: {
          [PEER_HEADER]: [peer],
          ...(keepsList && { "X-Forwarded-For": ["{http.request.header.X-Forwarded-For}"] }),
        },
        delete: ["X-Forwarded-Host", ...(keepsList ? [] : ["X-Forwarded-For"])],
      },
    },
    transport: {
      protocol: "http",
      compression: false,
      max_conns_per_host: maxRequests,
      // workerd closes an idle connection after 5 s.
      keep_alive: { idle_timeout: "3s", max_idle_conns_per_host: 256 },
    },
  };
}
