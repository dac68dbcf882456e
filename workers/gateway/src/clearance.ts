import { Challenger, type Clearance, challengePage } from "@selvedge/challenge";
import { challengeTtl, rulebook } from "@selvedge/contract/firewall";
import { cookiesOf } from "@selvedge/http-cache";
import { challengeLevel, clientNetwork } from "@selvedge/rules";
import type { Visit } from "./visit.ts";

/** Not `cf_clearance`, which is Cloudflare's own. */
const COOKIE = "selvedge_clearance=";

/** A zone has its secret from its first rule on. */
function challengerOf({ zone, url, client, request }: Visit): Challenger | undefined {
  const { secret } = zone.read(rulebook);
  const binding = [url.hostname, clientNetwork(client.ip), request.headers.get("user-agent") ?? ""];
  return secret ? new Challenger(secret, binding, Date.now()) : undefined;
}

/** The visitor's clearance, if it is valid and of this level or a higher one. */
export function clearanceOf(visit: Visit, level = 1): Clearance | undefined {
  const cookie = cookiesOf(visit.request.headers).find((pair) => pair.startsWith(COOKIE));
  const clearance = cookie
    ? challengerOf(visit)?.clearance(cookie.slice(COOKIE.length))
    : undefined;
  return clearance && clearance.level >= level ? clearance : undefined;
}

export function challenge(visit: Visit, action: string): Response {
  // The new clearance replaces the one that the visitor has, so it must be worth as much.
  const level = Math.max(challengeLevel(action), clearanceOf(visit)?.level ?? 0);
  return challengePage({
    puzzle: challengerOf(visit)?.puzzle(level, visit.zone.read(challengeTtl)) ?? "",
    requestId: visit.client.requestId,
    waitsForVisitor: action === "challenge",
  });
}

/** A POST trades a solved puzzle for a clearance. Any other method asks whether there is one. */
export async function serveChallenge(visit: Visit): Promise<Response> {
  const { request, url } = visit;
  const headers = new Headers({ "cache-control": "no-store" });
  if (request.method !== "POST")
    return new Response(null, { status: clearanceOf(visit) ? 204 : 403, headers });

  const query = url.searchParams;
  const ticket = challengerOf(visit)?.redeem(
    query.get("puzzle") ?? "",
    Number(query.get("answer")),
  );
  if (!ticket) {
    const reason =
      "The answer is wrong, or the puzzle has expired or was set for another client.\n";
    return new Response(reason, { status: 403, headers });
  }
  // Another site may send the visitor back with a POST, as after a payment or a sign-in.
  const sameSite = url.protocol === "https:" ? "SameSite=None; Secure" : "SameSite=Lax";
  const maxAge = visit.zone.read(challengeTtl);
  headers.set("set-cookie", `${COOKIE}${ticket}; Path=/; Max-Age=${maxAge}; HttpOnly; ${sameSite}`);
  return new Response(null, { status: 204, headers });
}

/** The cookies that are the site's. With the clearance among them, no visitor would be anonymous to the cache. */
export function siteCookies(headers: Headers): string | undefined {
  const all = headers.get("cookie") ?? undefined;
  if (!all?.includes(COOKIE)) return all;
  return (
    cookiesOf(headers)
      .filter((pair) => !pair.startsWith(COOKIE))
      .join("; ") || undefined
  );
}
