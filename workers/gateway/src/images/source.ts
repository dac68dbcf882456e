import { decisionFor, keyedUrl } from "@selvedge/http-cache";
import { ImageError } from "@selvedge/image-url";
import { type Answer, passOn } from "../cache/answer.ts";
import { consult } from "../cache/consult.ts";
import type { Lookup } from "../cache/lookup.ts";
import { policyOf } from "../cache/settings.ts";
import { exemptionOf, lookupOf } from "../cache/site.ts";
import { origin } from "../origin/index.ts";
import { send } from "../origin/send.ts";
import type { Visit } from "../visit.ts";
import { type Location, locate } from "./allowed.ts";

export const MAX_REDIRECTS = 10;
/** In Via, as on Cloudflare, so that origins and other resizers can tell these requests. */
const LOOP_MARK = "image-resizing";

const REDIRECTS = new Set([301, 302, 303, 307, 308]);
/** Nothing of the visitor's: a result is shared, so it is made from what anybody could fetch. */
const SOURCE_HEADERS = {
  accept: "image/jpeg,image/png,image/gif,image/*;q=0.8,*/*;q=0.5",
  "accept-encoding": "identity",
  "user-agent": "Selvedge image resizing",
  via: `1.1 ${LOOP_MARK}`,
};

export function isFromResizer({ headers }: Request): boolean {
  return headers.get("via")?.includes(LOOP_MARK) ?? false;
}

/** The URL that names a source in keys and purges. */
export function nameOf(visit: Visit, { url, isOwn }: Location): string {
  return isOwn ? keyedUrl(policyOf({ ...visit, notes: {} }), url) : url.href;
}

/** Fetches a source through the cache. Each URL on the way is checked, and added to `trail`. */
export async function fetchSource(visit: Visit, start: Location, trail: string[]): Promise<Answer> {
  let location = start;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const answer = await fetchOnce(visit, location);
    const { status, headers } = answer.head;
    if (status === 200 || status === 203) return answer;
    answer.body.discard();
    if (!REDIRECTS.has(status)) throw refusalOf(answer);

    const target =
      headers.has("location") && URL.parse(`${headers.get("location")}`, location.url.href);
    if (!target) throw new ImageError("badRedirect", "The source redirects to no valid URL");
    target.hash = "";
    location = locate(target, visit.url, visit.config);
    trail.push(nameOf(visit, location));
  }
  throw new ImageError("tooManyRedirects", `The source redirects more than ${MAX_REDIRECTS} times`);
}

async function fetchOnce(visit: Visit, { url, isOwn }: Location): Promise<Answer> {
  const headers = new Headers(SOURCE_HEADERS);
  // Without the notes: cache rules that matched the image's URL say nothing about its source.
  const sourceVisit = { ...visit, url, request: new Request(url, { headers }), notes: {} };
  const own = { ...lookupOf(sourceVisit, origin), isLikelyStorable: true };
  const lookup: Lookup = isOwn
    ? own
    : {
        ...own,
        request: { url, headers },
        key: `source ${url.href}`,
        urls: [url.href],
        upstream: (method, headers) =>
          send(url.href, {
            method,
            headers,
            timeoutMs: own.readTimeoutMs,
            requestId: visit.client.requestId,
          }),
      };
  const exemption = exemptionOf(sourceVisit);
  if (exemption) return passOn(await lookup.upstream("GET", lookup.request.headers), exemption);
  return consult(lookup);
}

function refusalOf({ head: { status, headers } }: Answer): ImageError {
  const proxyStatus = headers.get("proxy-status") ?? "";
  if (proxyStatus.includes("http_response_timeout")) {
    return new ImageError("originTimeout", "The source's server did not answer in time");
  }
  if (proxyStatus.includes("destination_unavailable")) {
    return new ImageError("originUnreachable", "The source's server could not be reached");
  }
  if (status === 508) return new ImageError("loop", "The source leads back to image resizing");
  const message = `The source's server answered ${status}`;
  if (status === 404 || status === 410) return new ImageError("sourceMissing", message);
  if (status >= 500) return new ImageError("originServerError", message);
  if (status >= 400) return new ImageError("originClientError", message, { status });
  return new ImageError("notAnImage", message);
}

export function cameFromCache({ reason }: Answer): boolean {
  return ["hit", "updating", "stale"].includes(decisionFor(reason).status);
}
