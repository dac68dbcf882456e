// The rules for a URL that a request or its response only names. Nothing is recorded or counted.

import { type Answer, arrive, decide, Facts } from "@selvedge/rules";
import { type Route, routeOf } from "../../route.ts";
import type { Visit } from "../../visit.ts";
import { factsOf } from "./inspection.ts";
import { planOf } from "./plan.ts";

const ELSEWHERE: Answer = {
  status: 502,
  page: {
    type: "text/plain; charset=utf-8",
    body: "502 Bad Gateway: the Destination is not on the same server.\n",
  },
};

/** Where this visitor's GET of a URL of the site would go, unless the rules would answer it. */
export function routeTo(visit: Visit, url: URL): Route | undefined {
  const route = outcomeOf(visit, "GET", url);
  return "status" in route ? undefined : route;
}

/**
 * Rewrites WebDAV's second URL as it would be on its own, or a MOVE would put the file where no
 * visitor finds it. One on another origin is refused (RFC 4918, 9.8.5).
 */
export function withDestination(visit: Visit, route: Route): Route | Answer {
  const { method, headers } = visit.request;
  const written = (method === "MOVE" || method === "COPY") && headers.get("destination");
  const named = written ? URL.parse(written, visit.url.href) : null;
  if (!written || named?.host !== visit.url.host) return route;

  const asked = new URL(visit.url.origin + named.pathname + named.search);
  const other = outcomeOf(visit, method, asked);
  if ("status" in other) return other.location ? ELSEWHERE : other;
  const { pool, host } = other.origin;
  if (pool !== route.origin.pool || host !== route.origin.host) return ELSEWHERE;
  if (other.url === asked) return route;
  const value = respelt(written, other.url);
  const edit = { name: "destination", operation: "set", value, isPersonal: false } as const;
  return { ...route, requestHeaders: [edit, ...route.requestHeaders] };
}

/** A file server redirects `/folder` to `/folder/`, by the name that it knows and visitors do not. */
export function nameFolderAsAsked(visit: Visit, route: Route, { headers }: Response): void {
  const written = route.url !== visit.url && headers.get("location");
  const named = written ? URL.parse(written, visit.url.href) : null;
  if (!written || named?.host !== visit.url.host) return;
  if (named.pathname !== `${route.url.pathname}/`) return;

  const folder = new URL(visit.url);
  folder.pathname += "/";
  if (named.search !== route.url.search) folder.search = named.search;
  const leadsThere = routeTo(visit, folder)?.url.pathname === named.pathname;
  // A path that starts with two slashes would name another host.
  if (leadsThere && !folder.pathname.startsWith("//")) {
    headers.set("location", respelt(written, folder));
  }
}

function outcomeOf(visit: Visit, method: string, url: URL): Route | Answer {
  const plan = planOf(visit.zone);
  const { answer, facts } = arrive(plan, new Facts({ ...factsOf(visit).request, method, url }));
  if (answer) return answer;
  const decision = decide(plan, facts);
  const sent = url === visit.url ? visit.request.url : url.href;
  return decision.answer ?? routeOf(url, sent, facts.request.url, decision);
}

/** Another path and query, after the scheme and host that `reference` has, if any. */
function respelt(reference: string, { pathname, search }: URL): string {
  return (/^(https?:)?\/\/[^/]*/i.exec(reference)?.[0] ?? "") + pathname + search;
}
