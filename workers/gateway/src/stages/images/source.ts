import { decisionFor } from "@selvedge/http-cache";
import type { Answer } from "@selvedge/http-cache/engine";
import { ImageError } from "@selvedge/image-url";
import { locate } from "../../image-location.ts";
import { LOOP_MARK, SOURCE_HEADERS } from "../../upstream/image-source.ts";
import type { RoutedVisit, Subrequest } from "../../visit.ts";

export const MAX_REDIRECTS = 10;

const REDIRECTS = new Set([301, 302, 303, 307, 308]);

export function isFromResizer({ headers }: Request): boolean {
  return headers.get("via")?.includes(LOOP_MARK) ?? false;
}

/** Resizing must not be a way around a rule that guards a file of the site. */
export class Refused extends Error {
  readonly response: Response;

  constructor(response: Response) {
    super("A rule refuses this visitor the source");
    this.response = response;
  }
}

export async function prepareSource(visit: RoutedVisit, url: URL): Promise<Subrequest> {
  const source = await visit.subrequest(url);
  if (source instanceof Response) throw new Refused(source);
  return source;
}

/** Fetches a source through the cache. Each redirect on the way is checked, and added to `trail`. */
export async function fetchSource(visit: RoutedVisit, start: Subrequest, trail: Subrequest[]) {
  let source = start;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const answer = await source.fetch(SOURCE_HEADERS);
    const { status, headers } = answer.head;
    if (status === 200 || status === 203) return answer;
    answer.body.discard();
    if (!REDIRECTS.has(status)) throw refusalOf(answer);

    const target =
      headers.has("location") && URL.parse(`${headers.get("location")}`, source.url.href);
    if (!target) throw new ImageError("badRedirect", "The source redirects to no valid URL");
    target.hash = "";
    source = await prepareSource(visit, locate(target, visit.url, visit.config).url);
    trail.push(source);
  }
  throw new ImageError("tooManyRedirects", `The source redirects more than ${MAX_REDIRECTS} times`);
}

function refusalOf({ head: { status }, failure }: Answer): ImageError {
  if (failure?.kind === "http_response_timeout") {
    return new ImageError("originTimeout", "The source's server did not answer in time");
  }
  if (failure?.kind === "destination_unavailable") {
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
