import { RESOURCE_METADATA_PATH } from "@selvedge/contract/agents";
import { bearerToken } from "@selvedge/platform";
import { type Agent, agentOf, withChallenge } from "./agent.ts";
import type { Env } from "./env.ts";
import { authenticateAccessToken, offersOAuth } from "./oauth/provider.ts";
import { rpcError } from "./rpc-error.ts";

/** The holder of a plain or OAuth token, or the response that tells them where to get one. */
export async function authenticate(request: Request, env: Env): Promise<Agent | Response> {
  const url = new URL(request.url);
  const token = bearerToken(request);
  const holder = token && (await env.API.authenticate(token));
  if (holder) return agentOf(env, holder, url);
  const grantee = token && (await authenticateAccessToken(url, env, token));
  if (grantee) return withChallenge(agentOf(env, grantee, url));

  const challenge = [
    'Bearer realm="Selvedge"',
    ...(offersOAuth(url) ? [`resource_metadata="${url.origin}${RESOURCE_METADATA_PATH}"`] : []),
    ...(token ? ['error="invalid_token"'] : []),
  ];
  const message = token
    ? "The token is unknown, revoked or expired"
    : "Sign in with OAuth, or send a token as Authorization: Bearer";
  return rpcError(401, message, { "www-authenticate": challenge.join(", ") });
}
