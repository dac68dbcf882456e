import { OAuthAuthorizationServer } from "@cloudflare/workers-oauth-provider";
import { configOf } from "@selvedge/config";
import { OAUTH_PATH } from "@selvedge/contract/agents";
import { grantableAreas, type Principal } from "@selvedge/contract/scopes";
import { log } from "@selvedge/platform";
import type { Env } from "../env.ts";

const MAX_IDENTIFIER_BYTES = 400;
const ACCESS_TOKEN_SECONDS = 3_600;
/** A grant ends after this long without a refresh. */
const GRANT_IDLE_SECONDS = 30 * 86_400;

/** OAuth 2.1 allows plain HTTP on loopback only. */
export function offersOAuth({ protocol, hostname }: URL): boolean {
  return protocol === "https:" || /^(localhost|127(\.\d+){3}|\[::1\])$/.test(hostname);
}

export function resourceOf({ origin }: URL): string {
  return `${origin}/mcp`;
}

function scopesOf(env: Env): string[] {
  return Object.keys(grantableAreas(configOf(env))).flatMap((area) => [
    `${area}:read`,
    `${area}:write`,
  ]);
}

/**
 * The authorization server at the origin of `url`. Its "user" is the id of one of our grants,
 * so every code and token that it issues begins with that id.
 */
export function providerAt(url: URL, env: Env): OAuthAuthorizationServer<Env> {
  const issuer = url.origin + OAUTH_PATH;
  return new OAuthAuthorizationServer<Env>({
    issuer,
    resources: [resourceOf(url)],
    tokenEndpoint: `${issuer}/token`,
    clientRegistrationEndpoint: `${issuer}/register`,
    scopesSupported: scopesOf(env),
    clientIdMetadataDocumentEnabled: true,
    allowPrivateUseRedirectUris: true,
    accessTokenTTL: ACCESS_TOKEN_SECONDS,
    refreshTokenTTL: GRANT_IDLE_SECONDS,
    refreshTokenIdleTTL: GRANT_IDLE_SECONDS,
    tokenExchangeCallback: ({ userId }) =>
      env.API.renewGrant(userId, Date.now() + GRANT_IDLE_SECONDS * 1000),
    onError: ({ code, status }) => log("info", "oauth.refused", { code, status }),
  });
}

/** Client IDs and tokens become part of a KV key, which has 512 bytes at most. */
export function fitsKey(identifier: string | null): boolean {
  return new TextEncoder().encode(identifier ?? "").length <= MAX_IDENTIFIER_BYTES;
}

export function grantIdOf(credential: string): string | undefined {
  return fitsKey(credential) ? /^([\da-f]{32}):/.exec(credential)?.[1] : undefined;
}

/** The holder of an access token. Its scopes can be fewer than its grant's, and never more. */
export async function authenticateAccessToken(
  url: URL,
  env: Env,
  token: string,
): Promise<Principal | null> {
  if (!grantIdOf(token) || !offersOAuth(url)) return null;
  const valid = await providerAt(url, env).validateToken(resourceOf(url), token, env);
  const holder = valid && (await env.API.authenticateGrant(valid.userId));
  return (
    holder && { ...holder, scopes: holder.scopes.filter((scope) => valid.scope.includes(scope)) }
  );
}
