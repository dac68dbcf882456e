import type { ResponseHead } from "./policy.ts";

const SAFE_METHODS = new Set(["GET", "HEAD", "OPTIONS", "TRACE"]);

/** The URLs whose stored responses this exchange has made obsolete (RFC 9111, 4.4). */
export function invalidatedUrls(method: string, url: URL, response: ResponseHead): URL[] {
  if (SAFE_METHODS.has(method) || response.status >= 400) return [];
  const named = ["location", "content-location"].flatMap((field) => {
    const value = response.headers.get(field);
    const target = value === null ? null : URL.parse(value, url.href);
    return target?.origin === url.origin ? [target] : [];
  });
  return [url, ...named];
}
