/** Where the origin thinks that it is, and where the visitor sees it. */
export interface Addresses {
  /** The scheme and Host that the origin is sent, and its base path. */
  base: URL;
  site: URL;
  /** Its real address, which it may name even when it is sent another Host. */
  serverHost?: string | undefined;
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

/** WebDAV names a second URL of the site in a request, and a server refuses one on another host. */
export function relocateToOrigin(request: Headers, { base, site }: Addresses): void {
  const destination = request.get("destination");
  const [, host = site.host, path] =
    /^(?:https?:\/\/([^/]*))?(\/.*)/i.exec(destination ?? "") ?? [];
  if (path === undefined || host.toLowerCase() !== site.host) return;
  if (base.host === site.host && base.pathname === "/") return;
  const origin = base.host === site.host ? site.origin : base.origin;
  request.set("destination", origin + base.pathname.replace(/\/$/, "") + path);
}

function relocateUrl(location: string, { base, site, serverHost }: Addresses): string {
  const hasBasePath = base.pathname !== "/";
  const isAbsolute = /^(https?:)?\/\//i.test(location);
  if (!isAbsolute && !(hasBasePath && location.startsWith("/"))) return location;
  const target = URL.parse(location, base.href);
  if (!target || (target.host !== base.host && target.host !== serverHost)) return location;
  if (target.host === site.host && !hasBasePath) return location;
  const path = sitePath(target.pathname, base);
  if (!path) return location;
  // An origin that sends http on to https would go on doing so for ever.
  const isUpgrade = target.protocol === "https:" && base.protocol === "http:";
  const scheme = isUpgrade ? "https:" : site.protocol;
  // The rest stays as it was written, as it may be signed.
  return `${scheme}//${site.host}${path}${/[?#].*/s.exec(location)?.[0] ?? ""}`;
}

/** A browser would refuse a cookie for the origin's domain, and never send one for its path. */
function relocateCookie(cookie: string, { base, site, serverHost }: Addresses): string {
  const server = serverHost ? new URL(`http://${serverHost}`) : base;
  const isOriginOnly = (domain: string) =>
    (isWithin(base, domain) || isWithin(server, domain)) && !isWithin(site, domain);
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
