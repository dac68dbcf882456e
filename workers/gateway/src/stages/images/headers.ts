import { type CacheReason, parseCacheControl, tagsOf } from "@selvedge/http-cache";
import type { Answer } from "@selvedge/http-cache/engine";
import type { ImageError, TransformedImage } from "@selvedge/image-url";
import { sha256 } from "@selvedge/platform/sha256";

/** Seconds. Results are cached for as long as their source, but for this long at least. */
export const MIN_RESULT_TTL = 3600;
/** Seconds for which an expired result stands in when it cannot be made again. */
const STALE_IF_ERROR = 86_400;

/** Reasons for not storing a source that hold for its result too, and how the result says so. */
const REFUSALS: Partial<Record<CacheReason, string>> = {
  "no-store": "no-store",
  private: "private",
  "cache rule": "private",
  // A rule has added these.
  Authorization: "private",
  Cookie: "private",
  credentials: "private",
  unconfirmed: "private",
};

/** An SVG opened on its own is a document of this site. This lets it draw, and nothing else. */
export const SAFETY_HEADERS = {
  "content-security-policy":
    "default-src 'none'; navigate-to 'none'; form-action 'none'; img-src data:; font-src data:; style-src 'unsafe-inline'; sandbox",
  "x-content-type-options": "nosniff",
};

/** What a result takes over from its source, the first of `inputs`, and from its overlays. */
export function inheritedHeaders(inputs: Answer[], now: number): Headers {
  const headers = new Headers(SAFETY_HEADERS);
  const source = inputs[0]?.head.headers;
  const copied = ["access-control-allow-origin", "cross-origin-resource-policy", "x-robots-tag"];
  for (const name of inputs.length === 1 ? [...copied, "last-modified"] : copied) {
    const value = source?.get(name);
    if (value) headers.set(name, value);
  }

  const refusal = inputs.map(({ reason }) => REFUSALS[reason]).find(Boolean);
  if (refusal) {
    headers.set("cache-control", refusal);
    return headers;
  }
  const shortest = (seconds: (input: Answer) => number) =>
    Math.max(MIN_RESULT_TTL, Math.floor(Math.min(...inputs.map(seconds))));
  const browserTtl = shortest(({ head, entry }) => {
    const maxAge = parseCacheControl(head.headers.get("cache-control")).get("max-age");
    return maxAge === undefined ? (entry?.response.ttl ?? 0) : Number(maxAge) || 0;
  });
  const edgeTtl = shortest(({ entry }) => ((entry?.response.expiresAt ?? now) - now) / 1000);
  headers.set("cache-control", `public, max-age=${browserTtl}`);
  headers.set(
    "cloudflare-cdn-cache-control",
    `public, max-age=${edgeTtl}, stale-if-error=${STALE_IF_ERROR}`,
  );
  for (const tag of inputs.flatMap(({ head }) => tagsOf(head.headers)))
    headers.append("cache-tag", tag);
  return headers;
}

/** An ETag in Cloudflare's form, `cf-<opaque>:<the source's>`. */
export async function entityTag(identity: string, sourceTag: string | null | undefined) {
  const digest = (await sha256(identity)).slice(0, 24);
  const suffix = sourceTag?.replace(/^W\/|[^!#-~]/g, "");
  return `"cf-${digest}${suffix ? `:${suffix}` : ""}"`;
}

/** What tells this version of a file from others, if anything does. */
export function versionOf({ head: { headers }, entry }: Answer): string | undefined {
  return headers.get("etag") ?? entry?.id;
}

export function describeImage(headers: Headers, image: TransformedImage): void {
  headers.set("content-type", image.contentType);
  headers.set("content-length", String(image.bytes.length));
  addWarnings(headers, image.warnings);
  if (!image.scanOffsets) return;
  // The header goes first and alone, the preview soon after, and the detail when nothing else waits.
  const priorities = ["30/1", "20/n", "10/n"];
  const changes = image.scanOffsets.map((offset, index) => `${offset}:${priorities[index]}`);
  headers.set("cf-priority", "50/0");
  headers.set("cf-priority-change", changes.join(", "));
}

export function addWarnings(headers: Headers, warnings: string[]): void {
  for (const warning of warnings) headers.append("warning", `cf-images 299 "${warning}"`);
}

export function errorResponse({ code, status, message, kind }: ImageError): Response {
  const headers = new Headers({
    ...SAFETY_HEADERS,
    "cf-resized": `err=${code}`,
    "cache-control": "no-store",
  });
  if (kind === "busy") headers.set("retry-after", "1");
  return new Response(`ERROR ${code}: ${message}\n`, { status, headers });
}
