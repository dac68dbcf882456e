import { forgetOriginalBytes } from "@selvedge/http-cache";
import { ignore } from "@selvedge/platform/streams";
import {
  type Answer,
  editHeaders,
  type Facts,
  finish,
  type Plan,
  responseHeaderRules,
} from "@selvedge/rules";
import { BODY_ID_HEADER } from "../../cache.ts";
import type { Route } from "../../route.ts";
import type { Visit } from "../../visit.ts";

/** These describe the body that an error page replaces. */
const ABOUT_THE_BODY = [
  BODY_ID_HEADER,
  "content-disposition",
  "content-encoding",
  "content-language",
  "content-range",
  "etag",
  "last-modified",
];

/** The response for a redirect or a page of the owner's. `headers` are kept where they still hold. */
export function responseFor(visit: Visit, answer: Answer, headers = new Headers()): Response {
  const { status, location, retryAfter, page } = answer;
  if (location) headers.set("location", location);
  if (retryAfter) headers.set("retry-after", String(retryAfter));
  if (!page) return new Response(null, { status, headers });

  const body = new TextEncoder().encode(page.body);
  headers.set("content-type", page.type);
  headers.set("content-length", String(body.length));
  // The rule may have chosen the page for this visitor alone.
  headers.set("cache-control", "no-store");
  if (!headers.has("x-request-id")) headers.set("x-request-id", visit.client.requestId);
  return new Response(body, { status, headers });
}

/** Applies the response phases. They act behind no cache, so a change to them needs no purge. */
export function finishResponse(
  visit: Visit,
  plan: Plan,
  facts: Facts,
  response: Response,
  mayReplace = false,
): Response {
  // No rule may make a challenge cacheable, or forbid the script that solves it.
  if (!mayReplace && response.headers.has("cf-mitigated")) return response;
  const { error, edits } = finish(plan, facts, response, mayReplace);
  const finished = error ? replace(visit, response, error) : response;
  editHeaders(finished.headers, edits);
  return finished;
}

/** Lets the stages behind see what header rules will do, such as add a Content Security Policy. */
export function foreseeing(route: Route, plan: Plan, facts: Facts): Route {
  if (plan.rulesOf(responseHeaderRules).length === 0) return route;
  function finalHeaders(response: Response): Headers {
    const headers = new Headers(response.headers);
    editHeaders(headers, finish(plan, facts, response, false).edits);
    return headers;
  }
  return { ...route, finalHeaders };
}

function replace(visit: Visit, response: Response, error: Answer): Response {
  response.body?.cancel().catch(ignore);
  const headers = new Headers(response.headers);
  forgetOriginalBytes(headers);
  for (const name of ABOUT_THE_BODY) headers.delete(name);
  return responseFor(visit, error, headers);
}
