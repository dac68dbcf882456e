/** Where the origin thinks that it is, and where the visitor sees it. */
export interface Addresses {
  base: URL;
  site: URL;
}

const REFRESH_URL = /^([\d.]+\s*[;,]\s*(?:url\s*=\s*)?['"]?)([^'"]+)/i;
const COOKIE_DOMAIN = /;\s*domain\s*=\s*\.?([^;\s]*)\s*(?=;|$)/gi;
const COOKIE_PATH = /(;\s*path\s*=\s*)([^;\s]*)/gi;

/** Points what names the origin at the site, so that no visitor goes around the proxy. */
export function relocateHeaders(headers: Headers, addresses: Addresses): void {
  for (const name of ["location", "content-location"]) {
    const location = headers.get(name);
    if (location !== null) headers.set(name, relocateUrl(location, addresses));
  }
  const refresh = headers.get("refresh");
  if (refresh !== null) {
    const relocate = (_: string, delay: string, url: string) => delay + relocateUrl(url, addresses);
    headers.set("refresh", refresh.replace(REFRESH_URL, relocate));
  }
  const cookies = headers.getSetCookie();
  const relocated = cookies.map((cookie) => relocateCookie(cookie, addresses));
  if (relocated.some((cookie, index) => cookie !== cookies[index])) {
    headers.delete("set-cookie");
    for (const cookie of relocated) headers.append("set-cookie", cookie);
  }
}

function relocateUrl(location: string, { base, site }: Addresses): string {
  const hasBasePath = base.pathname !== "/";
  const isAbsolute = /^(https?:)?\/\//i.test(location);
  if (!isAbsolute && !(hasBasePath && location.startsWith("/"))) return location;
  const target = URL.parse(location, base.href);
  // With one name for both, the origin's redirect from http to https must stay as it is.
  if (target?.host !== base.host || (base.host === site.host && !hasBasePath)) return location;
  const path = sitePath(target.pathname, base);
  return path ? site.origin + path + target.search + target.hash : location;
}

/** A browser would refuse a cookie for the origin's domain, and never send one for its path. */
function relocateCookie(cookie: string, { base, site }: Addresses): string {
  const isOriginOnly = (domain: string) => isWithin(base, domain) && !isWithin(site, domain);
  return cookie
    .replace(COOKIE_DOMAIN, (attribute, domain) => (isOriginOnly(domain) ? "" : attribute))
    .replace(COOKIE_PATH, (_, name, path) => name + (path && (sitePath(path, base) ?? path)));
}

function isWithin({ hostname }: URL, domain: string): boolean {
  return `.${hostname}`.endsWith(`.${domain.toLowerCase()}`);
}

/** The site's path for one of the origin's, if that lies under the base. */
function sitePath(path: string, base: URL): string | undefined {
  const prefix = base.pathname.replace(/\/$/, "");
  return `${path}/`.startsWith(`${prefix}/`) ? path.slice(prefix.length) || "/" : undefined;
}
