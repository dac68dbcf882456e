import {
  canonicalKey,
  ImageError,
  type ImageOptions,
  negotiate,
  parseOptions,
  resolveSource,
} from "@selvedge/image-url";
import { passOn } from "../cache/answer.ts";
import { consult } from "../cache/consult.ts";
import { note } from "../cache/index.ts";
import type { Lookup } from "../cache/lookup.ts";
import { respond } from "../cache/respond.ts";
import { exemptionOf, lookupOf } from "../cache/site.ts";
import { refusalFor } from "../firewall/index.ts";
import { origin } from "../origin/index.ts";
import type { Visit } from "../visit.ts";
import { locate } from "./allowed.ts";
import { addWarnings, errorResponse } from "./headers.ts";
import { type Job, render } from "./render.ts";
import { isFromResizer, nameOf } from "./source.ts";

/** Serves an image URL that has been split into its options and its source. */
export async function resize(
  visit: Visit,
  parts: { options: string; source: URL },
): Promise<Response> {
  const { request, url, config } = visit;
  if (isFromResizer(request)) {
    throw new ImageError("loop", "The request comes from image resizing itself");
  }
  const options = parseOptions(parts.options);
  const { transform, vary } = negotiate(options, request.headers);
  const job = {
    transform,
    source: locate(parts.source, url, config),
    overlays: (transform.overlays ?? []).map((each) =>
      locate(resolveSource(each.url, url), url, config),
    ),
  };

  const response = await serve(visit, job);
  const outcome = response.headers.get("cf-resized") ?? "";
  if (outcome.startsWith("err=")) return redirectOnError(visit, options, job, outcome) ?? response;
  if (vary.length > 0) response.headers.set("vary", vary.join(", "));
  addWarnings(response.headers, options.warnings);

  const [, before, after] = / o=(\d+) l=(\d+)/.exec(outcome) ?? [];
  const isPicture = response.headers.get("content-type")?.startsWith("image/");
  if (request.method === "GET" && response.status === 200 && isPicture) {
    visit.notes.bytesSaved = Math.max(0, Number(before) - Number(after));
  }
  return response;
}

async function serve(visit: Visit, job: Job): Promise<Response> {
  const { url, config } = visit;
  const source = nameOf(visit, job.source);
  const madeFrom: string[] = [];
  const site = lookupOf(visit, origin);
  // A result is made from an anonymous request, so credentials give no reason not to share it.
  for (const name of ["authorization", "cookie"]) site.request.headers.delete(name);
  const lookup: Lookup = {
    ...site,
    // The options as they were settled, so that every spelling and both prefixes share an entry.
    key: `image ${config.origin} ${url.origin} ${canonicalKey(job.transform)} ${source}`,
    urls: [url.href, source, ...job.overlays.map((overlay) => nameOf(visit, overlay))],
    madeFrom,
    isLikelyStorable: true,
    upstream: (_, headers) =>
      render(visit, job, headers.get("if-none-match"), madeFrom).catch(respondToError),
  };

  const blocked = await refusalOf(
    visit,
    [job.source, ...job.overlays].map((each) => each.url),
  );
  if (blocked) return blocked;
  const exemption = exemptionOf(visit);
  const answer = exemption
    ? passOn(await lookup.upstream("GET", new Headers()), exemption)
    : await consult(lookup);
  const redirected = (answer.entry?.madeFrom ?? madeFrom).map((href) => new URL(href));
  const blockedLater = await refusalOf(visit, redirected);
  if (blockedLater) {
    answer.body.discard();
    return blockedLater;
  }
  if (answer.head.status >= 400 && answer.reason === "no-store") answer.reason = "response status";
  note(visit, url.href, answer);
  return respond(lookup, answer);
}

/** Resizing must not be a way around a firewall rule that guards a file of the site. */
async function refusalOf(visit: Visit, urls: URL[]): Promise<Response | undefined> {
  for (const url of urls) {
    const refusal = url.origin === visit.url.origin && (await refusalFor(visit, url));
    if (refusal) return refusal;
  }
  return undefined;
}

export function respondToError(error: unknown): Response {
  if (error instanceof ImageError) return errorResponse(error);
  throw error;
}

/** Only within the site, or this would be an open redirect to every allowed origin. */
function redirectOnError({ url }: Visit, options: ImageOptions, { source }: Job, error: string) {
  const isSubdomain = source.url.hostname.endsWith(`.${url.hostname.replace(/^www\./, "")}`);
  if (!options.redirectOnError || !(source.isOwn || isSubdomain)) return undefined;
  const headers = {
    location: source.url.href,
    "cf-not-resized": error,
    "cache-control": "no-store",
  };
  return new Response(null, { status: 307, headers });
}
