import { isNotModified } from "@selvedge/http-cache";
import { type HeldPage, heldPages, markPage } from "@selvedge/page-speed";
import { ignore } from "@selvedge/platform/streams";
import type { RoutedVisit, Stage } from "../../visit.ts";
import { rewritePage } from "./pass.ts";
import { dependsOnDestination, markOf, type Plan, planOf } from "./plan.ts";
import { isRewritable } from "./representation.ts";

const CONDITIONS = ["if-none-match", "if-modified-since"];
const BODY_FIELDS = ["content-length", "content-type", "content-encoding"];

/** Applies every rewrite that is switched on, in one streaming pass. The cache keeps the original. */
export const html: Stage<RoutedVisit> = async (visit, next) => {
  const { request } = visit;
  const isRead = request.method === "GET" || request.method === "HEAD";
  const held = isRead ? heldPages(request.headers) : [];
  const plan = planOf(
    visit,
    held.map(({ mark }) => mark),
  );
  if (!plan && held.length === 0) return next(visit);

  // A copy with other rewrites is out of date, whatever the origin would say of it.
  const current = plan && held.find(({ mark }) => mark === markOf(plan));
  const holdsPage = held.length > 0 || (isRead && revalidatesPage(request.headers));
  const response = await next(holdsPage ? askingAbout(visit, current) : visit);

  if (plan && current && response.status === 304) {
    response.headers.set("etag", current.tag);
    return labelled(visit, plan, response);
  }
  if (plan && isRewritable(response)) {
    const page = await rewritePage(visit, plan, response);
    markPage(page.headers, markOf(plan));
    return labelled(visit, plan, page);
  }
  const isHeldAfterAll = holdsPage && isNotModified(request.headers, response, Date.now());
  return isHeldAfterAll ? notModified(response) : response;
};

function revalidatesPage(request: Headers): boolean {
  const isConditional = CONDITIONS.some((name) => request.has(name));
  return isConditional && !!request.get("accept")?.includes("text/html");
}

/** The same visit, conditional on this copy alone. */
function askingAbout(visit: RoutedVisit, copy: HeldPage | undefined): RoutedVisit {
  const request = new Request(visit.request);
  for (const name of CONDITIONS) request.headers.delete(name);
  if (copy) request.headers.set(...copy.condition);
  return { ...visit, request };
}

function labelled(visit: RoutedVisit, { hasBeacon }: Plan, page: Response): Response {
  const { headers } = page;
  if (dependsOnDestination(visit)) headers.append("vary", "Sec-Fetch-Dest");
  if (hasBeacon) {
    // A header, not an attribute: the body is the same on a hit and a miss, and a 304 updates it.
    const status = headers.get("cf-cache-status") ?? "none";
    headers.append("server-timing", `cfCacheStatus;desc="${status}"`);
  }
  return page;
}

function notModified({ body, headers }: Response): Response {
  body?.cancel().catch(ignore);
  for (const name of BODY_FIELDS) headers.delete(name);
  return new Response(null, { status: 304, headers });
}
