import { splitNames } from "@selvedge/http-cache";
import type { Answer } from "@selvedge/http-cache/engine";
import { sniffFormat } from "@selvedge/image-pipeline/formats";
import { IMAGE_PREFIXES, isImagePath, type Size } from "@selvedge/image-url";
import type { MeasureImage } from "@selvedge/page-speed";
import { ignore } from "@selvedge/platform/streams";
import { imageSize } from "image-size";
import QuickLRU from "quick-lru";
import { SOURCE_HEADERS } from "../../upstream/image-source.ts";
import type { RoutedVisit, Subrequest } from "../../visit.ts";

/** How long one page waits for its images' headers. The rest are measured for later views. */
const PATIENCE_MS = 500;
/** A camera writes its metadata and a preview before the size. */
const HEADER_BYTES = 256 * 1024;
/** Below this, a `srcset` costs about what it saves. */
const MIN_BYTES = 8 * 1024;
const MEASURABLE = ["image/jpeg", "image/png", "image/webp"];
const IMPERSONAL_VARY = ["accept", "accept-encoding", "origin"];
/** The EXIF orientations from here on turn the picture on its side. */
const FIRST_TURNED = 5;

const sizes = new QuickLRU<string, Size | null>({ maxSize: 2000, maxAge: 60_000 });

/** Measures one page's images from what the resizer would fetch, which fills the cache for it. */
export function imageMeasurer(visit: RoutedVisit): MeasureImage {
  // Rules see the request that the browser would make: one against hotlinking reads the referrer.
  const headers = new Headers(visit.request.headers);
  headers.set("referer", visit.url.href);
  headers.set("accept", SOURCE_HEADERS.accept);
  headers.set("sec-fetch-dest", "image");
  headers.set("sec-fetch-site", "same-origin");
  let patience = PATIENCE_MS;

  return async (url) => {
    const source = await visit.subrequest(url, headers);
    if (source instanceof Response) return undefined;
    if (!source.isCacheable) return null;
    // A broad redirect or block may spare the file, and still catch its resized copies.
    const copy = new URL(`${IMAGE_PREFIXES[1]}format=auto${url.pathname}${url.search}`, url);
    const resized = await visit.subrequest(copy, headers);
    if (resized instanceof Response || !isImagePath(resized.url.pathname)) return undefined;
    const key = `${visit.zone.revision} ${source.partition} ${source.names[0]}`;
    const known = sizes.get(key);
    if (known !== undefined) return known;

    const measuring = measure(source).then((size) => sizes.set(key, size), ignore);
    visit.ctx.waitUntil(measuring);
    const started = Date.now();
    if (patience > 0) await Promise.race([measuring, scheduler.wait(patience)]);
    patience -= Date.now() - started;
    return sizes.get(key);
  };
}

async function measure(source: Subrequest): Promise<Size | null> {
  const answer = await source.fetch(SOURCE_HEADERS);
  if (!isPublic(answer) || (answer.body.size ?? MIN_BYTES) < MIN_BYTES) {
    answer.body.discard();
    return null;
  }
  const end = Math.min(answer.body.size ?? HEADER_BYTES, HEADER_BYTES);
  const reader = answer.body.open()?.getReader({ mode: "byob" });
  const read = await reader?.readAtLeast(end, new Uint8Array(end));
  reader?.cancel().catch(ignore);
  return read?.value ? sizeOf(read.value) : null;
}

/** A resized copy is shared, and is kept for an hour at least. */
function isPublic({ head: { status, headers }, entry }: Answer): boolean {
  return (
    status === 200 &&
    (entry?.response.ttl ?? 0) > 0 &&
    splitNames(headers.get("vary") ?? "").every((name) => IMPERSONAL_VARY.includes(name)) &&
    !/\bno-transform\b/i.test(headers.get("cache-control") ?? "")
  );
}

function sizeOf(start: Uint8Array): Size | null {
  if (!MEASURABLE.includes(sniffFormat(start)?.mediaType ?? "")) return null;
  try {
    const { width, height, orientation = 1 } = imageSize(start);
    if (!width || !height) return null;
    return orientation >= FIRST_TURNED ? { width: height, height: width } : { width, height };
  } catch {
    return null;
  }
}
