import { ADMIN_ID, type Principal } from "@selvedge/contract/scopes";
import { bearerToken } from "@selvedge/platform";
import { sha256 } from "@selvedge/platform/sha256";
import type { Env } from "../env.ts";
import { ApiError } from "../http/errors.ts";
import { zoneOf } from "../zone/client.ts";

const ADMIN: Principal = { id: ADMIN_ID, name: "Admin token", scopes: ["*:write"] };

/** The prefix lets secret scanners recognise a leaked token, and us refuse others unread. */
const PREFIX = "selvedge_";

/** A token of ours, an OAuth token, or whatever follows "Bearer". */
const CREDENTIAL = /selvedge_[\da-f]{48}|\b[\da-f]{32}:[\w-]+:[\w-]+|(?<=\bBearer )[\w.~+/=-]{8,}/g;
const REDACTED = "[redacted]";

/** With 192 random bits it cannot be guessed from its SHA-256, so that is all that is stored. */
export function newTokenValue(): string {
  return PREFIX + crypto.getRandomValues(new Uint8Array(24)).toHex();
}

export async function authenticate(env: Env, value: string): Promise<Principal | null> {
  const hash = await sha256(value);
  // Comparing digests reveals nothing about the token through timing.
  if (env.SELVEDGE_TOKEN && hash === (await sha256(env.SELVEDGE_TOKEN))) return ADMIN;
  const token = value.startsWith(PREFIX) && (await zoneOf(env).useToken(hash));
  if (!token) return null;
  const { id, name, scopes, expiresAt } = token;
  return { id, name, scopes: [...scopes], expiresAt: expiresAt ?? undefined };
}

export async function authenticateGrant(env: Env, id: string): Promise<Principal | null> {
  const grant = await zoneOf(env).useGrant(id);
  if (!grant) return null;
  return { id, name: grant.clientName, scopes: [...grant.scopes], expiresAt: grant.expiresAt };
}

/** Blanks out our own credentials, which an agent may have pasted into its code. */
export function withoutTokens(env: Env, text: string): string {
  const admin = env.SELVEDGE_TOKEN ? text.replaceAll(env.SELVEDGE_TOKEN, REDACTED) : text;
  return admin.replace(CREDENTIAL, REDACTED);
}

export async function authenticateRequest(env: Env, request: Request): Promise<Principal> {
  const value = bearerToken(request);
  const principal = value && (await authenticate(env, value));
  if (principal) return principal;
  const message = value
    ? "The token is unknown, revoked or outside its period of validity"
    : "Send a token, as Authorization: Bearer <token>";
  throw new ApiError(401, message, { headers: { "www-authenticate": "Bearer" } });
}
