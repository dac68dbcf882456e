import { cacheSettingsOf } from "@selvedge/contract/cache";
import { type CacheSettings, decisionFor, isGuest } from "@selvedge/http-cache";
import { type Answer, passOn, respond } from "@selvedge/http-cache/engine";
import { BODY_ID_HEADER, bodyIdOf } from "../../cache.ts";
import { failurePage } from "../../upstream/failure.ts";
import type { RoutedVisit } from "../../visit.ts";
import { variantMarkOf } from "./lookup.ts";

const now = () => Date.now();

/** Makes the visitor's response from the cache's answer, and adds to the trace how it came about. */
export async function deliver(visit: RoutedVisit, answer: Answer | Response): Promise<Response> {
  if (answer instanceof Response) return answer;
  const { request, route, zone, trace } = visit;
  const { reason, entry, failure } = answer;
  const upstream = reason === "upper tier" ? undefined : answer.upstream;
  const settings = cacheSettingsOf(zone);
  trace.add({
    cache: { status: decisionFor(reason).status, reason, ttl: entry?.response.ttl },
    originMs: upstream?.ms,
    originStatus: upstream?.status,
    guest: upstream && guestStatusOf(request.headers, answer.head.headers, settings),
    variantMark: upstream && variantMarkOf(visit, answer.head.headers),
    failure,
  });

  const policy = { settings, overrides: route.cache, now };
  if (failure) {
    const page = passOn({ response: failurePage(failure) }, reason);
    return respond(policy, request, { ...answer, head: page.head, body: page.body });
  }
  const bodyId = bodyIdOf(answer);
  if (bodyId) answer.head.headers.set(BODY_ID_HEADER, bodyId);
  if (answer.body.measure && request.headers.has("range")) await answer.body.measure();
  return respond(policy, request, answer);
}

function guestStatusOf(request: Headers, response: Headers, settings: CacheSettings) {
  if (!isGuest(request, settings.impersonalHeaders)) return "no";
  return response.has("set-cookie") ? "new" : "yes";
}
