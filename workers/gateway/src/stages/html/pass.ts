import { forgetOriginalBytes } from "@selvedge/http-cache";
import { Page, POLICY_HEADERS } from "@selvedge/page-speed";
import { declaredLength, ignore } from "@selvedge/platform/streams";
import { BODY_ID_HEADER, bodyIdOf, memoize } from "../../cache.ts";
import { decoded, MAY_COMPRESS_HEADER } from "../../content-coding.ts";
import type { RoutedVisit } from "../../visit.ts";
import { type Plan, rewritesOf, VERSIONS } from "./plan.ts";

/** A stored page up to this size is rewritten once. Any other is, each time, as it streams. */
const MAX_KEPT_BYTES = 2 * 2 ** 20;
/** Until then, a kept page may describe an image that has been replaced. */
const IMAGE_SIZES_SECONDS = 300;
/** How far a streamed page is held back, to find the image for its `Link` header. */
const READ_AHEAD = { bytes: 256 * 1024, ms: 150 };

export async function rewritePage(visit: RoutedVisit, plan: Plan, original: Response) {
  const { status, body } = original;
  // Rules may yet add a policy.
  const final = visit.route.finalHeaders?.(original) ?? original.headers;
  const bodyId = original.headers.get(BODY_ID_HEADER);
  const isKept = bodyId && (declaredLength(original.headers) ?? Infinity) <= MAX_KEPT_BYTES;

  function start(body: ReadableStream) {
    const page = new Page(visit.url, final, rewritesOf(visit, plan));
    const headers = { "content-type": `${original.headers.get("content-type")}` };
    const source = new Response(decoded(body, original.headers), { headers });
    return { page, output: page.rewriter.transform(source).body as ReadableStream };
  }

  if (!body) return new Response(null, { status, headers: headersOf(original) });
  if (!isKept) {
    const { page, output } = start(body);
    const stream = plan.largestImage ? await readAhead(output, page) : output;
    return new Response(stream, { status, headers: headersOf(original, page.preload) });
  }

  const hasImages = plan.rewrites.includes("responsive_images");
  const fields = ["content-type", ...POLICY_HEADERS].map((name) => final.get(name));
  const { origin, pathname } = visit.url;
  // A purge, or a change of rules, may bear on the page's images.
  const inputs = [bodyId, origin, pathname, plan, fields, hasImages && visit.zone.revision];
  let unread = body;
  const kept = await memoize(visit, `page ${VERSIONS} ${JSON.stringify(inputs)}`, async () => {
    const [source, spare] = body.tee();
    unread = spare;
    const { page, output } = start(source);
    const bytes = await new Response(output).bytes();
    const headers = new Headers(page.preload ? { link: page.preload } : {});
    if (hasImages) {
      headers.set(
        "cache-control",
        page.isProvisional ? "no-store" : `max-age=${IMAGE_SIZES_SECONDS}`,
      );
    }
    // No bytes stand for "unchanged".
    const result = page.isChanged ? bytes : new Uint8Array();
    headers.set("content-length", String(result.length));
    return new Response(result, { headers });
  });

  const preload = kept.head.headers.get("link");
  if (kept.body.size === 0) {
    kept.body.discard();
    const { headers } = original;
    if (preload) headers.append("link", preload);
    return unread === body
      ? original
      : new Response(unread, { status, headers, encodeBody: "manual" });
  }
  unread.cancel().catch(ignore);
  const headers = headersOf(original, preload);
  const keptId = bodyIdOf(kept);
  if (keptId) {
    headers.set(BODY_ID_HEADER, keptId);
    headers.delete(MAY_COMPRESS_HEADER);
  }
  headers.set("content-length", String(kept.body.size));
  return new Response(kept.body.bytes ?? kept.body.open(), { status, headers });
}

/** The original's headers, for a body that has been decoded and changed. */
function headersOf(original: Response, preload?: string | null): Headers {
  const headers = new Headers(original.headers);
  const tag = headers.get("etag");
  forgetOriginalBytes(headers);
  // The stage marks the tag, and keeps whether it was strong.
  if (tag) headers.set("etag", tag);
  if (headers.has("content-encoding") || headers.has(BODY_ID_HEADER)) {
    headers.set(MAY_COMPRESS_HEADER, "1");
  }
  headers.delete("content-encoding");
  headers.delete(BODY_ID_HEADER);
  if (preload) headers.append("link", preload);
  return headers;
}

/** Gives the same bytes, once the pass has met the largest image or has had its chance to. */
async function readAhead(output: ReadableStream<Uint8Array>, page: Page) {
  const [ahead, whole] = output.tee();
  let left = READ_AHEAD.bytes;
  async function read(): Promise<void> {
    for await (const chunk of ahead) {
      left -= chunk.length;
      if (left <= 0 || page.preload !== undefined) return;
    }
  }
  await Promise.race([read().catch(ignore), scheduler.wait(READ_AHEAD.ms)]);
  left = 0;
  return whole;
}
