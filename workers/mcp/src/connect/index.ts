import { configOf, perUserUpstreams, userSecret } from "@selvedge/config";
import type { UserSecret } from "@selvedge/contract/agents";
import { errorMessage } from "@selvedge/platform";
import { type Context, Hono } from "hono";
import { getCookie, setCookie } from "hono/cookie";
import type { Env } from "../env.ts";
import { connectedPage, connectPage, errorPage } from "../oauth/pages.ts";
import {
  CONNECT_PATH,
  type Invitation,
  LINK_SECONDS,
  readInvitation,
  spendTicket,
} from "./link.ts";
import { requestTokens } from "./token-endpoint.ts";

/** Ties the upstream's answer to the browser that saw whose credential it would become. */
const COOKIE = "selvedge_connect";
const EXPIRED = "This link has expired or was already used.";

type Call = Context<{ Bindings: Env }>;

/** The pages at which a user gives their own credential for an upstream. */
export const connect = new Hono<{ Bindings: Env }>();

async function open(c: Call, ticket = c.req.query("ticket") ?? "") {
  const invitation = await readInvitation(c.env, ticket);
  const upstream = invitation && perUserUpstreams(configOf(c.env)).get(invitation.target);
  return upstream ? { ticket, invitation, upstream } : undefined;
}

async function save(c: Call, ticket: string, { holder, target }: Invitation, secret: UserSecret) {
  await spendTicket(c.env, ticket);
  const saved = await c.env.API.saveCredential(holder, target, secret);
  return saved ? connectedPage(target) : errorPage(400, "The app's access has been revoked.");
}

const callbackOf = (c: Call) => new URL(`${CONNECT_PATH}/callback`, c.req.url).href;

const base64url = (bytes: ArrayBuffer | Uint8Array) =>
  new Uint8Array(bytes).toBase64({ alphabet: "base64url", omitPadding: true });
const random = () => base64url(crypto.getRandomValues(new Uint8Array(32)));

connect.get("/", async (c) => {
  const opened = await open(c);
  return opened ? connectPage(opened.invitation, opened.upstream) : errorPage(400, EXPIRED);
});

connect.post("/", async (c) => {
  const opened = await open(c);
  if (!opened) return errorPage(400, EXPIRED);
  const { ticket, invitation, upstream } = opened;
  const { oauth } = upstream;
  if (!oauth) {
    const { data, error } = userSecret.safeParse(
      new URLSearchParams(await c.req.text()).get("value"),
    );
    if (data) return save(c, ticket, invitation, { value: data });
    return connectPage(
      invitation,
      upstream,
      `That is no credential: ${error?.issues[0]?.message}.`,
    );
  }
  const [state, verifier] = [random(), random()];
  setCookie(c, COOKIE, [state, verifier, ticket].join(" "), {
    path: CONNECT_PATH,
    httpOnly: true,
    sameSite: "Lax",
    secure: c.req.url.startsWith("https:"),
    maxAge: LINK_SECONDS,
  });
  const url = new URL(oauth.authorize_url);
  const query = {
    response_type: "code",
    client_id: oauth.client_id,
    redirect_uri: callbackOf(c),
    scope: oauth.scopes.join(" "),
    state,
    code_challenge: base64url(
      await crypto.subtle.digest("SHA-256", new TextEncoder().encode(verifier)),
    ),
    code_challenge_method: "S256",
  };
  for (const [name, value] of Object.entries(query)) if (value) url.searchParams.set(name, value);
  return c.redirect(url, 303);
});

connect.get("/callback", async (c) => {
  const [state, code_verifier = "", ticket = ""] = getCookie(c, COOKIE)?.split(" ") ?? [];
  const opened = state && state === c.req.query("state") ? await open(c, ticket) : undefined;
  if (!opened?.upstream.oauth) return errorPage(400, EXPIRED);
  const { invitation } = opened;
  const code = c.req.query("code");
  if (!code) return errorPage(400, `${invitation.target} gave no access.`);
  try {
    const grant = {
      grant_type: "authorization_code",
      code,
      code_verifier,
      redirect_uri: callbackOf(c),
    };
    const secret = await requestTokens(c.env, opened.upstream.oauth, grant);
    if (secret) return save(c, ticket, invitation, secret);
    return errorPage(400, `${invitation.target} refused the sign-in.`);
  } catch (error) {
    return errorPage(502, `The sign-in at ${invitation.target} failed: ${errorMessage(error)}.`);
  }
});
