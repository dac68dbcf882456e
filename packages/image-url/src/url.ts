import { badOptions, ImageError, quote } from "./errors.ts";
import { percentDecode } from "./percent.ts";

/** Cloudflare keeps the first for itself on its own network, hence the second. */
export const IMAGE_PREFIXES = ["/cdn-cgi/image/", "/_edge/image/"] as const;

const ADAPTER_SEGMENT = /^(fastly|akamai|flow)\//;

/** As `encodeURIComponent` leaves a URL, or a path that has a folder or a query. */
const isEncodedWhole = (source: string) =>
  /^https?%3a/i.test(source) || (!source.includes("/") && /%2f|\.[a-z]{3,4}%3f/i.test(source));

export const isImagePath = (pathname: string) =>
  IMAGE_PREFIXES.some((prefix) => pathname.startsWith(prefix));

/** Resolves a source or an overlay's `url`, a path or a full URL, against the site's root. */
export function resolveSource(source: string, site: URL): URL {
  const text = isEncodedWhole(source) ? percentDecode(source) : source;
  // Proxies that merge slashes turn `https://host` into `https:/host`.
  const [, scheme, rest] = /^\/*(https?):\/+(.*)$/is.exec(text) ?? [];
  // A path is appended, not resolved, so that no spelling of it can name another host.
  const url = URL.parse(
    scheme ? `${scheme}://${rest}` : `${site.origin}/${text.replace(/^\/+/, "")}`,
  );
  if (!url) throw new ImageError("sourceRefused", `The source ${quote(source)} is not a valid URL`);
  if (url.username || url.password) {
    throw new ImageError("sourceRefused", "A source URL cannot carry a user name or password");
  }
  url.hash = "";
  return url;
}

/** The first slash outside parentheses, or failing that the first of all. */
function endOfOptions(path: string): number {
  let depth = 0;
  for (let index = 0; index < path.length; index++) {
    if (path[index] === "(") depth++;
    else if (path[index] === ")") depth--;
    else if (path[index] === "/" && depth <= 0) return index;
  }
  return path.indexOf("/");
}

/**
 * Splits an image URL into its options, for `parseOptions`, and its source, which keeps the query
 * string. Gives undefined for a URL under neither prefix.
 */
export function splitImageUrl(url: URL): { options: string; source: URL } | undefined {
  const prefix = IMAGE_PREFIXES.find((candidate) => url.pathname.startsWith(candidate));
  if (!prefix) return undefined;
  const path = url.pathname.slice(prefix.length).replace(ADAPTER_SEGMENT, "");
  const end = endOfOptions(path);
  if (end < 0 || end === path.length - 1) {
    throw badOptions(`The source is missing: the form is ${prefix}<options>/<source>`);
  }
  const source = resolveSource(path.slice(end + 1), url);
  if (url.search)
    source.search = source.search ? `${source.search}&${url.search.slice(1)}` : url.search;
  return { options: path.slice(0, end), source };
}
