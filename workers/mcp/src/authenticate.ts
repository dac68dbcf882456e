import type { Principal } from "@selvedge/contract/scopes";
import type { Env } from "./env.ts";
import { rpcError } from "./rpc-error.ts";

/** The caller, or the response that turns them away. */
export async function authenticate(request: Request, env: Env): Promise<Principal | Response> {
  const token = /^Bearer +(\S+)$/i.exec(request.headers.get("authorization") ?? "")?.[1];
  const principal = token && (await env.API.authenticate(token));
  if (principal) return principal;
  return token
    ? rpcError(401, "The token is unknown, revoked or expired", {
        "www-authenticate": 'Bearer error="invalid_token"',
      })
    : rpcError(401, "Send a token as Authorization: Bearer", { "www-authenticate": "Bearer" });
}
