import type { Config } from "@selvedge/config";
import { rpcError } from "./rpc-error.ts";

/**
 * Serves programs, our own pages and the pages in `allowed_origins`, and no other page.
 * The gateway has checked the Host, so a page that rebound its name does not count as our own.
 */
export async function guardOrigin(
  request: Request,
  config: Config,
  serve: () => Promise<Response>,
): Promise<Response> {
  const origin = request.headers.get("origin");
  if (origin === null || URL.parse(origin)?.host === new URL(request.url).host) return serve();
  if (!config.codemode.allowed_origins.some((allowed) => new URL(allowed).origin === origin)) {
    return rpcError(403, "This origin is not in codemode.allowed_origins");
  }
  const reply = request.method === "OPTIONS" ? preflight(request) : await serve();
  const response = new Response(reply.body, reply);
  response.headers.set("access-control-allow-origin", origin);
  response.headers.set("access-control-expose-headers", "www-authenticate, mcp-session-id");
  response.headers.append("vary", "origin");
  return response;
}

function preflight({ headers }: Request): Response {
  return new Response(null, {
    status: 204,
    headers: {
      "access-control-allow-methods": "GET, POST, DELETE",
      "access-control-allow-headers": headers.get("access-control-request-headers") ?? "",
    },
  });
}
