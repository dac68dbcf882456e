import type { SettingOverrides } from "@selvedge/rules";
import { plainRoute, type Route } from "./route.ts";
import { deliver } from "./stages/cache/deliver.ts";
import { cache } from "./stages/cache/index.ts";
import { placeOf } from "./stages/cache/lookup.ts";
import { compress } from "./stages/compress/index.ts";
import { html } from "./stages/html/index.ts";
import { http10 } from "./stages/http10.ts";
import { images } from "./stages/images/index.ts";
import { derivationAt } from "./stages/images/resize.ts";
import { record } from "./stages/record/index.ts";
import { reserved } from "./stages/reserved/index.ts";
import { routeOfSubrequest, rules } from "./stages/rules/index.ts";
import { routeTo } from "./stages/rules/other-urls.ts";
import { screen } from "./stages/screen/index.ts";
import { Trace } from "./trace.ts";
import { failurePage } from "./upstream/failure.ts";
import { FOREIGN_ORIGIN, foreign } from "./upstream/foreign.ts";
import { ForwardedRequest } from "./upstream/headers.ts";
import { upstream } from "./upstream/index.ts";
import { origin } from "./upstream/origin.ts";
import type { CacheHandler, Handler, RoutedVisit, Stage, Subrequest, Visit } from "./visit.ts";

// A request goes through the stages in this order, and its response comes back through them:
//
//   reserved   Selvedge's own routes: first, so that no rule can lock the admin out
//   record     analytics, once the response is known
//   http10     shows a cut body to clients that have no chunks
//   compress   the last stage to touch a body
//   rules      attack score, firewall, rate limits, and the route
//   screen     images against hash lists
//   html       rewrites of pages
//   images     resizing and Polish
//   cache      with the upper tier or the origin behind it

/** Redirects by rules that a subrequest follows, within the site. Any other goes to the visitor. */
const MAX_RULE_REDIRECTS = 5;

const fromCache: CacheHandler = (visit, derivation) => cache(visit, upstream, derivation);

const serveRouted = chain<RoutedVisit>([screen, html], async (visit) =>
  deliver(visit, await images(visit, fromCache)),
);

export const pipeline = chain([reserved, record, http10, compress], (visit) =>
  rules(visit, (route) => serveRouted(routed(visit, route))),
);

/** For the page analysis: as `pipeline`, with other settings, and neither recorded nor counted. */
export function trialThroughEdge(visit: Visit, settings: SettingOverrides): Promise<Response> {
  return chain([reserved, compress], async (visit) => {
    const route = await routeOfSubrequest(visit);
    if (route instanceof Response) return route;
    return serveRouted(routed(visit, { ...route, settings: { ...route.settings, ...settings } }));
  })(visit);
}

/** The origin's own response. The rules still say which origin, and whether it may be asked. */
export async function trialFromOrigin(visit: Visit): Promise<Response> {
  const route = await routeOfSubrequest(visit);
  if (route instanceof Response) return route;
  const { headers } = new ForwardedRequest(visit, route.url);
  const reply = await origin(routed(visit, route), { method: "GET", headers });
  return reply.failure ? failurePage(reply.failure) : reply.response;
}

/** The end of the pipeline alone, for the upper tier. Undefined if it would make another image. */
export async function answerLowerTier(lower: Visit, route: Route, derivedKey?: string) {
  const visit = routed(lower, route);
  const derivation = derivedKey ? await derivationAt(visit) : undefined;
  if (derivation?.key !== derivedKey) return undefined;
  return { answer: await fromCache(visit, derivation), madeFrom: derivation?.madeFrom ?? [] };
}

function chain<V>(stages: Stage<V>[], last: Handler<V>): Handler<V> {
  return stages.reduceRight<Handler<V>>((next, stage) => (visit) => stage(visit, next), last);
}

function routed(visit: Visit, route: Route): RoutedVisit {
  return {
    ...visit,
    zone: visit.zone.overriding(route.settings),
    route,
    routeTo: (url) => routeTo(visit, url),
    subrequest: (url, headers = visit.request.headers) => subrequest(visit, url, headers),
  };
}

async function subrequest(
  parent: Visit,
  url: URL,
  headers: Headers,
  redirects = 0,
): Promise<Subrequest | Response> {
  const isOwn = url.origin === parent.url.origin;
  const request = new Request(url, { headers, cf: parent.request.cf });
  const visit = { ...parent, request, url: isOwn ? url : parent.url };
  const route = isOwn
    ? await routeOfSubrequest(visit)
    : { ...plainRoute(url), origin: FOREIGN_ORIGIN };
  if (route instanceof Response) {
    const target = new URL(route.headers.get("location") ?? "about:blank", url);
    const follows = target.origin === url.origin && redirects < MAX_RULE_REDIRECTS;
    return follows ? subrequest(parent, target, headers, redirects + 1) : route;
  }
  return {
    ...placeOf(routed({ ...visit, url }, route)),
    url,
    isForeign: !isOwn,
    fetch(headers) {
      const own = { ...visit, request: new Request(url, { headers }), trace: new Trace() };
      return cache(routed(own, route), isOwn ? upstream : foreign);
    },
  };
}
