import { polish } from "@selvedge/contract/image-delivery";
import { isImagePath, splitImageUrl } from "@selvedge/image-url";
import { serveCached } from "../cache/index.ts";
import { origin } from "../origin/index.ts";
import type { Stage, Visit } from "../visit.ts";
import { polished } from "./polish.ts";
import { resize, respondToError } from "./resize.ts";
import { isFromResizer } from "./source.ts";

declare module "../visit.ts" {
  interface Notes {
    /** How much smaller the image that was sent is than its source. */
    bytesSaved?: number | undefined;
  }
}

export const images: Stage = async (visit, next) => {
  if (isImagePath(visit.url.pathname)) {
    const response = await serveImageUrl(visit).catch(respondToError);
    if (response.status >= 400) response.headers.set("x-request-id", visit.client.requestId);
    return response;
  }
  const mode = visit.zone.read(polish);
  // A resizer in front of this one wants the original.
  if (mode === "off" || isFromResizer(visit.request)) return next(visit);

  const response = await serveCached(visit, origin, (lookup, answer) =>
    polished(visit, lookup, answer, mode),
  ).catch(respondToError);
  if (response.status !== 200 || visit.request.method !== "GET") visit.notes.bytesSaved = undefined;
  return response;
};

async function serveImageUrl(visit: Visit): Promise<Response> {
  const parts = splitImageUrl(visit.url);
  if (parts && ["GET", "HEAD"].includes(visit.request.method)) return resize(visit, parts);
  return new Response("Images take GET and HEAD.\n", {
    status: 405,
    headers: { allow: "GET, HEAD" },
  });
}
