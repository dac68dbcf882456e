import { type Config, mainOriginOf } from "@selvedge/config";
import { ImageError, isImagePath } from "@selvedge/image-url";

/** Where a source comes from. The site's own are always written as the visitor would ask for them. */
export interface Location {
  url: URL;
  isOwn: boolean;
}

/** Spellings that some servers read as a step out of the folder. */
const HIDDEN_TRAVERSAL = /%2f|%5c|(\.|%2e){2}(;|%3b)|%25(2e|2f|5c)/i;

/** Throws unless the URL is on the site, on its origin, or under one of `allowed_origins`. */
export function locate(url: URL, site: URL, config: Config): Location {
  if (!/^https?:$/.test(url.protocol) || url.username || url.password) {
    throw new ImageError("sourceRefused", "A source must be an http(s) URL without credentials");
  }
  const path = pathOnSite(url, site, config);
  if (path === undefined) {
    if (config.images.allowed_origins.some((allowed) => covers(new URL(allowed), url))) {
      return { url, isOwn: false };
    }
    throw new ImageError(
      "originNotAllowed",
      `Images from ${url.origin} are not in allowed_origins`,
    );
  }
  if (isImagePath(path)) throw new ImageError("loop", "The source is itself a resized image");
  return { url: new URL(site.origin + path + url.search), isOwn: true };
}

function pathOnSite(url: URL, site: URL, config: Config): string | undefined {
  if (url.host === site.host || url.host === config.zone_name) return url.pathname;
  const base = URL.parse(mainOriginOf(config) ?? "");
  if (!base || !covers(base, url)) return undefined;
  return url.pathname.slice(base.pathname.replace(/\/$/, "").length) || "/";
}

function covers(allowed: URL, url: URL): boolean {
  const { hostname } = allowed;
  const isHost = hostname.startsWith("*.")
    ? url.hostname.endsWith(hostname.slice(1))
    : url.hostname === hostname;
  if (!isHost || url.protocol !== allowed.protocol || url.port !== allowed.port) return false;
  const folder = allowed.pathname.replace(/\/$/, "");
  if (folder === "") return true;
  return `${url.pathname}/`.startsWith(`${folder}/`) && !HIDDEN_TRAVERSAL.test(url.pathname);
}
