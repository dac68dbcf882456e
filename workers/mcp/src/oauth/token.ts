import type { Env } from "../env.ts";
import { fitsKey, grantIdOf, providerAt } from "./provider.ts";

/**
 * The token and revocation endpoint. A request reaches the provider only if it names a grant in
 * force: a revoked one cannot refresh, and a stranger cannot make us fetch a client's document.
 */
export async function serveToken(
  request: Request,
  env: Env,
  ctx: ExecutionContext,
): Promise<Response> {
  const form = new URLSearchParams(await request.clone().text());
  const grantType = form.get("grant_type");
  const field = grantType === null ? "token" : CREDENTIAL_FIELDS.get(grantType);
  if (!field)
    return oauthError(400, "unsupported_grant_type", "Use authorization_code or refresh_token");
  const credential = form.get(field);
  if (!credential) return oauthError(400, "invalid_request", `The form has no ${field}`);
  if (!fitsKey(form.get("client_id")))
    return oauthError(401, "invalid_client", "client_id is too long");

  const grantId = grantIdOf(credential);
  if (grantId && (await env.API.authenticateGrant(grantId))) {
    return providerAt(new URL(request.url), env).fetch(request, env, ctx);
  }
  // Revoking what is already gone succeeds (RFC 7009, section 2.2).
  return field === "token"
    ? new Response()
    : oauthError(400, "invalid_grant", "The grant is unknown, revoked or expired");
}

const CREDENTIAL_FIELDS = new Map([
  ["authorization_code", "code"],
  ["refresh_token", "refresh_token"],
]);

export function oauthError(status: number, error: string, error_description: string): Response {
  return Response.json(
    { error, error_description },
    { status, headers: { "cache-control": "no-store" } },
  );
}
