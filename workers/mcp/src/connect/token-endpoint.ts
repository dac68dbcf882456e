import { readSecret, type UpstreamConfig } from "@selvedge/config";
import type { UserSecret } from "@selvedge/contract/agents";
import { z } from "zod";
import type { Env } from "../env.ts";

export const TOKEN_REQUEST_MS = 10_000;
/** For a token that can be refreshed, and does not say when it ends. */
const ASSUMED_SECONDS = 900;
/** A token is renewed this long before its end, or half way if it is brief, to last a script. */
const EARLY_SECONDS = 120;

export type OAuthConfig = NonNullable<UpstreamConfig["oauth"]>;

const replySchema = z.object({
  access_token: z.string().min(1).max(8000).optional(),
  refresh_token: z.string().max(8000).nullish(),
  expires_in: z.coerce.number().positive().optional().catch(undefined),
  error: z.string().max(64).optional(),
});

/** Asks an upstream for tokens. `null` if it no longer honours the grant; other failures throw. */
export async function requestTokens(
  env: Env,
  oauth: OAuthConfig,
  grant: Record<string, string>,
): Promise<UserSecret | null> {
  const { client_id, client_secret_env, client_auth, token_url } = oauth;
  const body = new URLSearchParams({ ...grant, client_id });
  const headers = new Headers({ accept: "application/json", "user-agent": "selvedge" });
  const secret = client_secret_env && readSecret(env, client_secret_env)?.trim();
  if (client_secret_env && !secret) throw new Error(`${client_secret_env} is not set`);
  if (secret && client_auth === "post") body.set("client_secret", secret);
  if (secret && client_auth === "basic") {
    headers.set(
      "authorization",
      `Basic ${btoa([client_id, secret].map(encodeURIComponent).join(":"))}`,
    );
  }
  const signal = AbortSignal.timeout(TOKEN_REQUEST_MS);
  const response = await fetch(token_url, {
    method: "POST",
    body,
    headers,
    signal,
    redirect: "manual",
  });
  const { data = {} } = replySchema.safeParse(await response.json().catch(() => null));
  if (!data.access_token) {
    // The last two are what GitHub and Gitea say in place of the standard code.
    if (/^(invalid_grant|bad_refresh_token|unauthorized_client)$/.test(data.error ?? ""))
      return null;
    throw new Error(`the token endpoint answered ${response.status} ${data.error ?? ""}`.trim());
  }
  const refreshToken = data.refresh_token ?? grant.refresh_token;
  const seconds = data.expires_in ?? (refreshToken ? ASSUMED_SECONDS : undefined);
  const expiresAt = seconds && Date.now() + 1000 * Math.max(seconds / 2, seconds - EARLY_SECONDS);
  return { value: data.access_token, refreshToken, expiresAt };
}
