const CONTENT_TYPE_NAMES: Readonly<Record<string, string>> = {
  "application/javascript": "js",
  "application/x-javascript": "js",
  "text/javascript": "js",
  "text/plain": "txt",
  "image/svg+xml": "svg",
  "image/x-icon": "ico",
  "image/vnd.microsoft.icon": "ico",
  "application/xhtml+xml": "html",
  "application/octet-stream": "bin",
  "audio/mpeg": "mp3",
};

/** Cloudflare's short name for a Content-Type header: `text/html; charset=utf-8` is `html`. */
export function contentTypeName(header: string | null | undefined): string {
  const type = header?.split(";", 1)[0]?.trim().toLowerCase();
  if (!type) return "empty";
  if (Object.hasOwn(CONTENT_TYPE_NAMES, type)) return CONTENT_TYPE_NAMES[type] ?? type;
  // The subtype, or for one like `ld+json` its suffix.
  const subtype = type.slice(Math.max(type.indexOf("/"), type.lastIndexOf("+")) + 1);
  return subtype.replace(/^(?:x-)?(?:font-)?/, "");
}

/**
 * The names in a query string, sorted and joined by `&`. Values can be secrets, and so can a
 * parameter with no `=`, which is recorded as `?`.
 */
export function queryNamesOf(search: string): string {
  if (search.length <= 1) return "";
  const pairs = search.slice(1).split("&").filter(Boolean);
  const names = pairs.map((pair) => (pair.includes("=") ? pair.slice(0, pair.indexOf("=")) : "?"));
  return [...new Set(names)].sort().join("&");
}

export function refererHostOf(referer: string | null | undefined): string {
  return referer ? (URL.parse(referer)?.hostname ?? "") : "";
}

interface PageView {
  host: string;
  refererHost: string;
  contentType: string;
  status: number;
}

/** 1 for a page view that came from another site or from no link, as Cloudflare counts visits. */
export function visitsOf({ host, refererHost, contentType, status }: PageView): number {
  return Number(contentType === "html" && status === 200 && refererHost !== host);
}
