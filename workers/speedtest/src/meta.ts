import { configOf, readSecret } from "@selvedge/config";
import { remainingBytes } from "./budget.ts";
import type { Env, Route } from "./exchange.ts";

/** Packet loss is measured in a test's first seconds. */
const TURN_CREDENTIAL_SECONDS = 120;

/** `GET /_edge/speed/meta` */
export const describeClient: Route = async (exchange) =>
  Response.json({
    hostname: exchange.url.hostname,
    clientIp: exchange.client.ip,
    ...exchange.client.geo,
    remainingBytes: remainingBytes(exchange),
    turn: await turnCredentials(exchange.env),
  });

/** `GET getIP.php` */
export const libreSpeedAddress: Route = ({ client: { ip, geo }, url }) => {
  const network =
    url.searchParams.has("isp") && [geo.asOrganization, geo.country].filter(Boolean).join(", ");
  return Response.json({ processedString: network ? `${ip} - ${network}` : ip, rawIspInfo: "" });
};

/** The TURN REST scheme: the user name is an expiry time, and the password its HMAC. */
async function turnCredentials(env: Env) {
  const turn = configOf(env).speedtest?.turn;
  const secret = turn && readSecret(env, turn.secret_env);
  if (!turn || !secret) return undefined;
  const encoder = new TextEncoder();
  const username = `${Math.floor(Date.now() / 1000) + TURN_CREDENTIAL_SECONDS}:selvedge`;
  const key = await crypto.subtle.importKey(
    "raw",
    encoder.encode(secret),
    { name: "HMAC", hash: "SHA-1" },
    false,
    ["sign"],
  );
  const signature = await crypto.subtle.sign("HMAC", key, encoder.encode(username));
  return { server: turn.server, username, credential: new Uint8Array(signature).toBase64() };
}
