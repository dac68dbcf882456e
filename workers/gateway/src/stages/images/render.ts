import { payloadOf } from "@selvedge/contract/images";
import { mediaTypeOf } from "@selvedge/http-cache";
import type { Answer } from "@selvedge/http-cache/engine";
import { FORMAT_NAMES, sniffFormat } from "@selvedge/image-pipeline/formats";
import { canonicalKey, ImageError, type Transform } from "@selvedge/image-url";
import { ignore } from "@selvedge/platform/streams";
import { readTimeoutMs } from "../../upstream/send.ts";
import type { RoutedVisit, Subrequest } from "../../visit.ts";
import { describeImage, entityTag, inheritedHeaders, versionOf } from "./headers.ts";
import { cutOff, InputReader } from "./input.ts";
import { resultOf } from "./service.ts";
import { cameFromCache, fetchSource } from "./source.ts";
import { isSvg } from "./svg.ts";

export interface Job {
  transform: Transform;
  source: Subrequest;
  overlays: Subrequest[];
}

/** Whether a redirect's target needs no more care in the cache than the job's key already gives. */
export function isPlain(target: Subrequest, { source, overlays }: Job): boolean {
  const isLike = ({ partition }: Subrequest) => partition === target.partition;
  return target.isCacheable && (target.isForeign || [source, ...overlays].some(isLike));
}

/**
 * Makes a result, as an origin would for the cache: 304 if `heldTag` is still current, which takes
 * no decoding. URLs that sources redirect to are added to `madeFrom`.
 */
export async function render(
  visit: RoutedVisit,
  job: Job,
  heldTag: string | null,
  madeFrom: string[],
): Promise<Response> {
  const started = Date.now();
  using reader = new InputReader(readTimeoutMs(visit));
  const trail: Subrequest[] = [];
  const overlays: { answer: Answer; bytes: Uint8Array }[] = [];
  for (const location of job.overlays) {
    const answer = await fetchSource(visit, location, trail);
    overlays.push({ answer, bytes: await reader.buffer(answer).catch(discarding(answer)) });
  }
  const source = await fetchSource(visit, job.source, trail);

  const inputs = [source, ...overlays.map(({ answer }) => answer)];
  const headers = inheritedHeaders(inputs, Date.now());
  madeFrom.push(...trail.flatMap(({ names }) => names));
  if (!trail.every((target) => isPlain(target, job))) {
    headers.set("cache-control", "private");
    headers.delete("cloudflare-cdn-cache-control");
  }
  const versions = inputs.map((input) => versionOf(input) ?? crypto.randomUUID());
  const identity = JSON.stringify([canonicalKey(job.transform), versions]);
  headers.set("etag", await entityTag(identity, source.head.headers.get("etag")));
  if (headers.get("etag") === heldTag) {
    source.body.discard();
    return new Response(null, { status: 304, headers });
  }

  const { start, ...payload } = await reader.stream(source).catch(discarding(source));
  const fetched = Date.now();
  const describe = (from: string, length: number) => {
    const times = `n=${fetched - started}+${Date.now() - fetched}`;
    const status = `internal=ok/${cameFromCache(source) ? "h" : "m"}`;
    headers.set("cf-resized", `${status} f=${from} ${times} o=${payload.length} l=${length}`);
  };

  const format = sniffFormat(start);
  if (!format) {
    if (!isSvg(start, mediaTypeOf(source.head.headers))) {
      payload.stream.cancel().catch(ignore);
      throw new ImageError("notAnImage", `The source is none of ${FORMAT_NAMES} or SVG`);
    }
    describe("svg", payload.length);
    headers.set("content-type", "image/svg+xml");
    headers.set("content-length", String(payload.length));
    return new Response(payload.stream, { headers });
  }

  const drawn = overlays.map(({ bytes }) => payloadOf(bytes));
  const { requestId } = visit.client;
  const call = visit.env.IMAGES.transform(payload, job.transform, drawn, requestId);
  const image = await resultOf(call, requestId).catch((error: unknown) =>
    Promise.reject(reader.wasCutOff ? cutOff(error) : error),
  );
  describe(format.name.toLowerCase(), image.bytes.length);
  describeImage(headers, image);
  return new Response(image.bytes, { headers });
}

/** A file that is refused unread must still be let go of. */
function discarding({ body }: Answer) {
  return (error: unknown): never => {
    body.discard();
    throw error;
  };
}
