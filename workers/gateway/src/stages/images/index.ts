import { polish } from "@selvedge/contract/image-delivery";
import type { Answer } from "@selvedge/http-cache/engine";
import { isImagePath, splitImageUrl } from "@selvedge/image-url";
import { wantsOriginal } from "../../upstream/headers.ts";
import type { CacheHandler, RoutedVisit } from "../../visit.ts";
import { polished } from "./polish.ts";
import { resize, respondToError } from "./resize.ts";
import { isFromResizer } from "./source.ts";

/** Resizes and polishes. A `Response` is a refusal, in which the cache had no part. */
export async function images(visit: RoutedVisit, next: CacheHandler): Promise<Answer | Response> {
  if (isImagePath(visit.route.url.pathname)) {
    const result = await serveImageUrl(visit, next).catch(respondToError);
    const { status, headers } = result instanceof Response ? result : result.head;
    if (status >= 400) headers.set("x-request-id", visit.client.requestId);
    return result;
  }
  const mode = visit.zone.read(polish);
  // A resizer in front of this one wants the original.
  if (mode === "off" || isFromResizer(visit.request) || wantsOriginal(visit.request))
    return next(visit);
  return polished(visit, await next(visit), mode).catch(respondToError);
}

async function serveImageUrl(visit: RoutedVisit, next: CacheHandler): Promise<Answer | Response> {
  const parts = splitImageUrl(visit.route.url);
  if (parts && ["GET", "HEAD"].includes(visit.request.method)) return resize(visit, next, parts);
  return new Response("Images take GET and HEAD.\n", {
    status: 405,
    headers: { allow: "GET, HEAD" },
  });
}
