/** What a line says of the cache's decision. Logpush has no field for the reason. */
export interface Decision {
  cacheStatus: string | undefined;
  method: string | undefined;
  /** The job's custom fields, if it logs any response headers. */
  responseHeaders: unknown;
}

/** The statuses that Cloudflare gives for one cause, or nearly always for one. */
const REASONS = new Map([
  ["hit", "fresh"],
  ["miss", "not in cache"],
  ["expired", "changed"],
  ["revalidated", "TTL expired"],
  ["updating", "stale-while-revalidate"],
  ["stale", "origin unreachable"],
  ["dynamic", "not eligible"],
]);

function bypassReason(responseHeaders: unknown): string {
  const headers = new Map(
    Object.entries(responseHeaders ?? {}).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const directives = String(headers.get("cache-control"))
    .toLowerCase()
    .split(/\s*,\s*/);
  const refusal = ["no-store", "private"].find((directive) => directives.includes(directive));
  return refusal ?? (headers.get("set-cookie") ? "Set-Cookie" : "not logged");
}

export function cacheReasonOf({
  cacheStatus,
  method = "GET",
  responseHeaders,
}: Decision): string | undefined {
  const isUncached = cacheStatus === "dynamic" || cacheStatus === "bypass";
  if (isUncached && method !== "GET" && method !== "HEAD") return "request method";
  return cacheStatus === "bypass" ? bypassReason(responseHeaders) : REASONS.get(cacheStatus ?? "");
}
