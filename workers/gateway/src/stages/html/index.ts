import { webVitals } from "@selvedge/contract/speed";
import { forgetOriginalBytes } from "@selvedge/http-cache";
import { BODY_ID_HEADER } from "../../cache.ts";
import { decoded } from "../../content-coding.ts";
import type { RoutedVisit, Stage, Visit } from "../../visit.ts";
import { injectBeacon } from "./beacon.ts";
import { imageUrlRewrite } from "./image-urls.ts";
import { isRewritable } from "./representation.ts";

const POLICY_FIELDS = ["content-security-policy", "content-security-policy-report-only"];

type Rewrite = (rewriter: HTMLRewriter, headers: Headers, url: URL) => void;

/** Applies every rewrite that is switched on, in one streaming pass. The cache keeps the original. */
export const html: Stage<RoutedVisit> = async (visit, next) => {
  const response = await next(visit);
  const hasBeacon = visit.zone.read(webVitals) === "on";
  const rewrites = [imageUrlRewrite(visit), hasBeacon && injectBeacon].filter((each) => !!each);
  if (rewrites.length === 0) return response;

  const page =
    response.status === 304 ? confirmPage(visit, response) : rewritePage(visit, response, rewrites);
  if (page && hasBeacon) {
    // A header, not an attribute: the body is the same on a hit and a miss, and a 304 updates it.
    const status = page.headers.get("cf-cache-status") ?? "none";
    page.headers.append("server-timing", `cfCacheStatus;desc="${status}"`);
  }
  return page ?? response;
};

function rewritePage(
  { url }: Visit,
  response: Response,
  rewrites: Rewrite[],
): Response | undefined {
  if (!isRewritable(response)) return undefined;
  const headers = new Headers(response.headers);
  forgetOriginalBytes(headers);
  const rewriter = new HTMLRewriter();
  for (const rewrite of rewrites) rewrite(rewriter, headers, url);
  const source = decoded(response.body, headers);
  headers.delete("content-encoding");
  const bodyId = headers.get(BODY_ID_HEADER);
  if (bodyId) {
    // The result depends on the rewrites, and on the policies from which they take a nonce.
    const policies = POLICY_FIELDS.map((name) => headers.get(name));
    headers.set(BODY_ID_HEADER, [bodyId, ...rewrites.map(({ name }) => name), ...policies].join());
  }
  const body = source && rewriter.transform(new Response(source, { headers })).body;
  return new Response(body, { status: response.status, headers });
}

/** A 304 has no type, so a page is known by what the client asked for. */
function confirmPage({ request }: Visit, response: Response): Response | undefined {
  if (!request.headers.get("accept")?.includes("text/html")) return undefined;
  const confirmation = new Response(null, response);
  // The validator must be the one that the client holds, which is weak if its copy was rewritten.
  if (request.headers.get("if-none-match")?.includes("W/"))
    forgetOriginalBytes(confirmation.headers);
  return confirmation;
}
