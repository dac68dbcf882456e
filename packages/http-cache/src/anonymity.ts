import { cookiesOf } from "./fields/list.ts";
import type { Configuration } from "./policy.ts";

// Any field can be a credential, so these are the ones that are known not to be: what browsers
// send by themselves, and what proxies add.
const IMPERSONAL_NAMES = new Set(
  `accept accept-charset accept-encoding accept-language cache-control cdn-loop content-length
  content-type device-memory dnt downlink dpr ect from origin pragma priority purpose range referer
  rtt save-data sec-gpc sec-purpose service-worker upgrade-insecure-requests user-agent via
  viewport-width width x-real-ip x-request-id x-amzn-trace-id traceparent tracestate
  cf-connecting-ip cf-ipcountry cf-ray cf-visitor`.split(/\s+/),
);
const IMPERSONAL_FAMILIES = /^(sec-fetch-|sec-ch-|if-|x-forwarded-(for|host|proto)$)/;

/** What concerns only one connection, or is a proxy's and never reaches the origin. */
const IN_TRANSIT = /^(host|connection|keep-alive|te|forwarded|x-forwarded-.*|true-client-ip)$/;
/** Those of analytics and advertising scripts, of Cloudflare, and of our own challenge. */
const SCRIPT_COOKIE =
  /^(_ga(_\w+)?|_gid|_gat\w*|_gcl_\w+|__utm[a-z]|_fb[pc]|_pk_[\w.]+|_hj\w+|_cl[cs]k|_uet[sv]id|__cf_bm|_cfuvid|cf_clearance|selvedge_clearance)=/;

/** What says which response is wanted, and nothing of who wants it. */
const NEGOTIATING = /^(accept|accept-encoding|cache-control|range|if-.*|x-forwarded-(host|proto))$/;
/** Reserved for documentation (RFC 5737), so that no origin trusts it. */
const STRANGERS_ADDRESS = "192.0.2.1";
const STRANGER = {
  "cf-connecting-ip": STRANGERS_ADDRESS,
  "x-forwarded-for": STRANGERS_ADDRESS,
  "x-real-ip": STRANGERS_ADDRESS,
  "user-agent": "Mozilla/5.0 (compatible; Selvedge)",
};

/** Whether a request, as the visitor sent it, has no header or cookie that could sign anybody in. */
export function isGuest(request: Headers, impersonalHeaders: readonly string[] = []): boolean {
  return [...request.keys()].every((name) =>
    name === "cookie"
      ? cookiesOf(request).every((pair) => SCRIPT_COOKIE.test(pair))
      : isImpersonal(name) || IN_TRANSIT.test(name) || impersonalHeaders.includes(name),
  );
}

/**
 * The request as an anonymous visitor would send it; under `confirm_public`, one with another
 * address and browser too. What selects the stored variant stays, as nobody with other values is
 * served that variant.
 */
export function withoutCredentials(
  { settings, overrides }: Configuration,
  request: Headers,
  vary: readonly string[],
): Headers {
  const selecting = [...vary, ...keyedFields(overrides)];
  const isKept = (name: string) =>
    selecting.includes(name) ||
    (overrides.confirm_public
      ? NEGOTIATING.test(name)
      : isImpersonal(name) || settings.impersonalHeaders.includes(name));
  const disguise = overrides.confirm_public ? Object.entries(STRANGER) : [];
  const anonymous = new Headers([
    ...[...request].filter(([name]) => isKept(name)),
    ...disguise.filter(([name]) => !isKept(name)),
  ]);
  const keyedCookies = cookiesOf(request).filter((pair) =>
    overrides.cache_key?.custom_key?.cookie?.include?.some((name) => pair.startsWith(`${name}=`)),
  );
  if (keyedCookies.length > 0 && !anonymous.has("cookie")) {
    anonymous.set("cookie", keyedCookies.join("; "));
  }
  return anonymous;
}

function keyedFields({ cache_key: key }: Configuration["overrides"]): string[] {
  const { header, user } = key?.custom_key ?? {};
  return [
    ...(header?.include ?? []).map((name) => name.toLowerCase()),
    ...(key?.cache_by_device_type || user?.device_type ? ["user-agent"] : []),
    ...(user?.lang ? ["accept-language"] : []),
    ...(user?.geo ? ["cf-ipcountry"] : []),
  ];
}

/** Whether the request holds anything that may tell the origin who is asking. */
export function hasCredentials(
  configuration: Configuration,
  request: Headers,
  vary: readonly string[] = [],
): boolean {
  const anonymous = withoutCredentials(configuration, request, vary);
  return [...request].some(([name, value]) => anonymous.get(name) !== value);
}

function isImpersonal(name: string): boolean {
  return IMPERSONAL_NAMES.has(name) || IMPERSONAL_FAMILIES.test(name);
}
