import type { Credential } from "@selvedge/codemode";
import type { UpstreamConfig } from "@selvedge/config";
import type { UserSecret } from "@selvedge/contract/agents";
import { errorMessage } from "@selvedge/platform";
import type { Agent } from "../agent.ts";
import type { Env } from "../env.ts";
import { issueLink } from "./link.ts";
import { type OAuthConfig, requestTokens, TOKEN_REQUEST_MS } from "./token-endpoint.ts";

const LOCK_MS = TOKEN_REQUEST_MS + 5000;
const POLL_MS = 100;

const isDue = (secret: UserSecret | null): boolean => (secret?.expiresAt ?? Infinity) <= Date.now();

/** The agent's own credential. Without one, the error has a link at which its user can give it. */
export async function userCredential(
  env: Env,
  agent: Agent,
  target: string,
  { oauth, user_credential: place = "bearer" }: UpstreamConfig,
): Promise<Credential> {
  const stored = await agent.api.readCredential(agent.principal.id, target);
  const secret = oauth && isDue(stored) ? await refresh(env, agent, target, oauth) : stored;
  if (!secret) {
    throw new Error(
      `${target} needs the user's own credential. Ask them to open ${await issueLink(agent, target)} and then try again. Do not ask them for the credential.`,
    );
  }
  const { value } = secret;
  if (place === "bearer") return { type: "bearer", token: value };
  if (place === "basic") {
    const [username = "", ...password] = value.split(":");
    return { type: "basic", username, password: password.join(":") };
  }
  return "header" in place
    ? { type: "header", name: place.header, value }
    : { type: "query", name: place.query, value };
}

/** One call at a time: a refresh token often works once, and its second use revokes the grant. */
async function refresh(
  env: Env,
  { principal, storage, api }: Agent,
  target: string,
  oauth: OAuthConfig,
) {
  const lock = `refresh ${target}`;
  while (
    (await storage.get("signal", lock)) ||
    (await storage.swap("signal", lock, "1", LOCK_MS))
  ) {
    await scheduler.wait(POLL_MS);
  }
  try {
    const stored = await api.readCredential(principal.id, target);
    if (!isDue(stored)) return stored;
    const refresh_token = stored?.refreshToken;
    const renewed = refresh_token
      ? await requestTokens(env, oauth, { grant_type: "refresh_token", refresh_token })
      : null;
    await api.saveCredential(principal.id, target, renewed);
    return renewed;
  } catch (error) {
    throw new Error(`The credential for ${target} could not be refreshed: ${errorMessage(error)}`);
  } finally {
    await storage.swap("signal", lock, null, 0);
  }
}
