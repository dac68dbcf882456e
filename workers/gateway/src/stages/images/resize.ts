import { type Answer, passOn } from "@selvedge/http-cache/engine";
import {
  acceptedFormats,
  canonicalKey,
  ImageError,
  type ImageOptions,
  negotiate,
  parseOptions,
  resolveSource,
  splitImageUrl,
} from "@selvedge/image-url";
import { type Location, locate } from "../../image-location.ts";
import type { CacheHandler, Derivation, RoutedVisit, Visit } from "../../visit.ts";
import { addWarnings, errorResponse } from "./headers.ts";
import { isPlain, type Job, render } from "./render.ts";
import { isFromResizer, prepareSource, Refused } from "./source.ts";

type Parts = { options: string; source: URL };

/** Serves an image URL that has been split into its options and its source. */
export async function resize(
  visit: RoutedVisit,
  next: CacheHandler,
  parts: Parts,
): Promise<Answer | Response> {
  const { options, vary, location, job } = await prepare(visit, parts);
  let answer = await resultFor(visit, next, job);
  // Only the result shows that its source was an animation. All other URLs need not vary.
  if (!job.transform.formats && hasLostColours(answer)) {
    if (!options.autoFormat) vary.push("Accept");
    if (acceptedFormats(visit.request.headers.get("accept")).includes("webp")) {
      answer.body.discard();
      answer = await resultFor(visit, next, {
        ...job,
        transform: { ...job.transform, formats: ["webp"] },
      });
    }
  }

  const { headers } = answer.head;
  const outcome = headers.get("cf-resized") ?? "";
  if (outcome.startsWith("err=")) {
    const redirect = redirectOnError(visit, options, location, outcome);
    if (redirect) answer.body.discard();
    return (
      redirect ?? (answer.reason === "no-store" ? { ...answer, reason: "response status" } : answer)
    );
  }
  if (vary.length > 0) headers.set("vary", vary.join(", "));
  addWarnings(headers, options.warnings);
  const [, before, after] = / o=(\d+) l=(\d+)/.exec(outcome) ?? [];
  if (headers.get("content-type")?.startsWith("image/")) {
    visit.trace.add({ bytesSaved: Math.max(0, Number(before) - Number(after)) });
  }
  return answer;
}

const hasLostColours = ({ head: { headers } }: Answer) =>
  headers.get("content-type") === "image/gif" && !headers.get("cf-resized")?.includes(" f=gif ");

/** What the cache is asked for at this image URL, or undefined if it would be refused. */
export async function derivationAt(visit: RoutedVisit): Promise<Derivation | undefined> {
  const parts = splitImageUrl(visit.route.url);
  const prepared = parts && (await prepare(visit, parts).catch(() => undefined));
  return prepared && derivationOf(visit, prepared.job);
}

async function prepare(visit: RoutedVisit, parts: Parts) {
  const { request, url, config } = visit;
  if (isFromResizer(request)) {
    throw new ImageError("loop", "The request comes from image resizing itself");
  }
  const options = parseOptions(parts.options);
  const { transform, vary } = negotiate(options, request.headers);
  const location = locate(parts.source, url, config);
  const overlays = (transform.overlays ?? []).map((each) =>
    locate(resolveSource(each.url, url), url, config),
  );
  const job = {
    transform,
    source: await prepareSource(visit, location.url),
    overlays: await Promise.all(overlays.map((each) => prepareSource(visit, each.url))),
  };
  return { options, vary, location, job };
}

function derivationOf(visit: RoutedVisit, job: Job): Derivation {
  const inputs = [job.source, ...job.overlays];
  const keys = inputs.map(({ partition, names }) => `${partition} ${names[0]}`);
  const madeFrom: string[] = [];
  const make = (heldTag: string | null) =>
    render(visit, job, heldTag, madeFrom).catch((error: unknown) => {
      if (error instanceof ImageError) return errorResponse(error);
      throw error;
    });
  return {
    // The options as they were settled, so that every spelling and both prefixes share an entry.
    key: `image ${visit.url.origin} ${canonicalKey(job.transform)} ${JSON.stringify(keys)}`,
    urls: [
      ...new Set([visit.url.href, visit.route.url.href, ...inputs.flatMap(({ names }) => names)]),
    ],
    madeFrom,
    isCacheable: inputs.every(({ isCacheable }) => isCacheable),
    make,
  };
}

async function resultFor(visit: RoutedVisit, next: CacheHandler, job: Job): Promise<Answer> {
  const derivation = derivationOf(visit, job);
  const answer = await next(visit, derivation);

  // A stored result may have been made from files that its sources redirected to.
  for (const href of answer.entry?.madeFrom ?? []) {
    const target = await visit.subrequest(new URL(href));
    if (!(target instanceof Response) && isPlain(target, job)) continue;
    answer.body.discard();
    if (target instanceof Response) throw new Refused(target);
    return passOn({ response: await derivation.make(null) }, "cache rule");
  }
  return answer;
}

export function respondToError(error: unknown): Response {
  if (error instanceof Refused) return error.response;
  if (error instanceof ImageError) return errorResponse(error);
  throw error;
}

/** Only within the site, or this would be an open redirect to every allowed origin. */
function redirectOnError({ url }: Visit, options: ImageOptions, source: Location, error: string) {
  const isSubdomain = source.url.hostname.endsWith(`.${url.hostname.replace(/^www\./, "")}`);
  if (!options.redirectOnError || !(source.isOwn || isSubdomain)) return undefined;
  const headers = {
    location: source.url.href,
    "cf-not-resized": error,
    "cache-control": "no-store",
  };
  return new Response(null, { status: 307, headers });
}
