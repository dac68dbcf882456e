import { forgetOriginalBytes } from "@selvedge/http-cache";
import { Page, POLICY_HEADERS } from "@selvedge/page-speed";
import { declaredLength, ignore } from "@selvedge/platform/streams";
import { BODY_ID_HEADER, bodyIdOf, memoize } from "../../cache.ts";
import { decoded, MAY_COMPRESS_HEADER } from "../../content-coding.ts";
import type { RoutedVisit } from "../../visit.ts";
import { type Plan, rewritesOf, VERSIONS } from "./plan.ts";

/** A stored page up to this size is rewritten once. Any other is, each time, as it streams. */
const MAX_KEPT_BYTES = 2 * 2 ** 20;
/** How far a streamed page is held back, to find the image for its `Link` header. */
const READ_AHEAD = { bytes: 256 * 1024, ms: 150 };

type Pass = (body: ReadableStream) => { page: Page; output: ReadableStream<Uint8Array> };

export async function rewritePage(visit: RoutedVisit, plan: Plan, original: Response) {
  const { status, body, headers } = original;
  if (!body) return new Response(null, { status, headers: headersOf(original) });
  // Rules may yet add a policy.
  const final = visit.route.finalHeaders?.(original) ?? headers;
  const pass: Pass = (body) => {
    const page = new Page(visit.url, final, rewritesOf(visit, plan));
    const source = new Response(decoded(body, headers), {
      headers: { "content-type": `${headers.get("content-type")}` },
    });
    return { page, output: page.rewriter.transform(source).body as ReadableStream };
  };

  const bodyId = headers.get(BODY_ID_HEADER);
  const limit = headers.has("content-encoding") ? MAX_KEPT_BYTES / 8 : MAX_KEPT_BYTES;
  if (bodyId && (declaredLength(headers) ?? Infinity) <= limit) {
    const hasImages = plan.rewrites.includes("responsive_images");
    const fields = ["content-type", ...POLICY_HEADERS].map((name) => final.get(name));
    const { origin, pathname } = visit.url;
    // A purge, or a change of rules, may bear on the page's images.
    const inputs = [
      VERSIONS,
      bodyId,
      origin,
      pathname,
      plan,
      fields,
      hasImages && visit.zone.revision,
    ];
    return rewriteOnce(visit, `page ${JSON.stringify(inputs)}`, original, pass);
  }
  const { page, output } = pass(body);
  const stream = plan.largestImage ? await readAhead(output, page) : output;
  return new Response(stream, { status, headers: headersOf(original, page.preload) });
}

/** Keeps a pass's result in the cache, where an empty one means that it changed nothing. */
async function rewriteOnce(visit: RoutedVisit, key: string, original: Response, pass: Pass) {
  let unread = original.body as ReadableStream;
  const kept = await memoize(visit, key, async () => {
    const [source, spare] = unread.tee();
    unread = spare;
    const { page, output } = pass(source);
    const bytes = await new Response(output).bytes();
    const result = page.isChanged ? bytes : new Uint8Array();
    const headers = new Headers({ "content-length": String(result.length) });
    if (page.preload) headers.set("link", page.preload);
    if (page.lifetime !== undefined) {
      headers.set("cache-control", page.lifetime ? `max-age=${page.lifetime}` : "no-store");
    }
    return new Response(result, { headers });
  });

  const { status } = original;
  const preload = kept.head.headers.get("link");
  if (kept.body.size === 0) {
    kept.body.discard();
    if (preload) original.headers.append("link", preload);
    if (unread === original.body) return original;
    return new Response(unread, { status, headers: original.headers, encodeBody: "manual" });
  }
  unread.cancel().catch(ignore);
  const headers = headersOf(original, preload, bodyIdOf(kept));
  headers.set("content-length", String(kept.body.size));
  return new Response(kept.body.bytes ?? kept.body.open(), { status, headers });
}

/** The original's headers, for a body that has been decoded and changed. */
function headersOf(original: Response, preload?: string | null, bodyId?: string): Headers {
  const headers = new Headers(original.headers);
  const tag = headers.get("etag");
  forgetOriginalBytes(headers);
  // The stage marks the tag, and keeps whether it was strong.
  if (tag) headers.set("etag", tag);
  const mayCompress = headers.has("content-encoding") || headers.has(BODY_ID_HEADER);
  headers.delete("content-encoding");
  headers.delete(BODY_ID_HEADER);
  if (bodyId) headers.set(BODY_ID_HEADER, bodyId);
  else if (mayCompress) headers.set(MAY_COMPRESS_HEADER, "1");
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
