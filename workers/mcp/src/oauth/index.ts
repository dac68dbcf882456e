import {
  OAUTH_PATH,
  RESOURCE_METADATA_PATH,
  SERVER_METADATA_PATH,
} from "@selvedge/contract/agents";
import { clientOf } from "@selvedge/contract/client";
import { errorMessage, log } from "@selvedge/platform";
import { clientKey, KeyedLimiter } from "@selvedge/rate-limit";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { cors } from "hono/cors";
import { connect } from "../connect/index.ts";
import { CONNECT_PATH } from "../connect/link.ts";
import type { Env } from "../env.ts";
import { consent } from "./consent.ts";
import { errorPage } from "./pages.ts";
import { offersOAuth, providerAt, resourceOf } from "./provider.ts";
import { oauthError, serveToken } from "./token.ts";

const MAX_BODY_BYTES = 16_384;
/** Registration is open to anyone, and each one is kept for 90 days. */
const REGISTRATIONS_PER_MINUTE = 30;

const registrations = new KeyedLimiter({ limit: REGISTRATIONS_PER_MINUTE, periodMs: 60_000 });

export const oauth = new Hono<{ Bindings: Env }>();

oauth.use(async (c, next) =>
  offersOAuth(new URL(c.req.url))
    ? next()
    : oauthError(400, "invalid_request", "OAuth needs HTTPS or loopback. A plain token works here"),
);

// These hold no cookie or other ambient authority, so clients in any web page may call them.
for (const path of ["/.well-known/*", `${OAUTH_PATH}/token`, `${OAUTH_PATH}/register`]) {
  oauth.use(path, cors());
}

oauth.use(
  bodyLimit({
    maxSize: MAX_BODY_BYTES,
    onError: () => oauthError(413, "invalid_request", `The body is over ${MAX_BODY_BYTES} bytes`),
  }),
);

oauth.get(RESOURCE_METADATA_PATH, (c) => {
  const url = new URL(c.req.url);
  return c.json({
    resource: resourceOf(url),
    resource_name: "Selvedge",
    authorization_servers: [url.origin + OAUTH_PATH],
    bearer_methods_supported: ["header"],
  });
});

// Some clients append the well-known name to the issuer, as OpenID Connect does.
oauth.on(
  "GET",
  [SERVER_METADATA_PATH, `${OAUTH_PATH}/.well-known/oauth-authorization-server`],
  (c) => {
    const url = new URL(SERVER_METADATA_PATH, c.req.url);
    return providerAt(url, c.env).fetch(
      new Request(url),
      c.env,
      c.executionCtx as ExecutionContext,
    );
  },
);

oauth.post(`${OAUTH_PATH}/register`, (c) => {
  const decision = registrations.take(clientKey(clientOf(c.req.raw)?.ip ?? ""), Date.now());
  if (!decision.allowed) {
    const response = oauthError(429, "temporarily_unavailable", "Too many registrations");
    response.headers.set("retry-after", String(decision.retryAfterSeconds));
    return response;
  }
  return providerAt(new URL(c.req.url), c.env).fetch(
    c.req.raw,
    c.env,
    c.executionCtx as ExecutionContext,
  );
});

oauth.post(`${OAUTH_PATH}/token`, (c) =>
  serveToken(c.req.raw, c.env, c.executionCtx as ExecutionContext),
);

// What follows are forms.
oauth.post("*", async (c, next) => {
  const origin = c.req.header("origin");
  if (origin === undefined || origin === new URL(c.req.url).origin) return next();
  return errorPage(403, "This form was sent from another site.");
});
oauth.route(OAUTH_PATH, consent);
oauth.route(CONNECT_PATH, connect);

oauth.onError((error, c) => {
  const request_id = clientOf(c.req.raw)?.requestId;
  log("error", "oauth.failed", { request_id, error: errorMessage(error) });
  return oauthError(503, "temporarily_unavailable", `Request ${request_id} failed. Try again`);
});
