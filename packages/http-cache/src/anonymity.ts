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

/** The source of a regular expression for the lower-case names of those fields. */
export function impersonalPattern(): string {
  return `${IMPERSONAL_FAMILIES.source}|^(${[...IMPERSONAL_NAMES].join("|")})$`;
}

/**
 * The request as an anonymous visitor would send it. What selects the stored variant stays, as
 * nobody with other values is served that variant.
 */
export function withoutCredentials(
  { settings, overrides }: Configuration,
  request: Headers,
  vary: readonly string[],
): Headers {
  const { header, cookie } = overrides.cache_key?.custom_key ?? {};
  const keyed = header?.include?.map((name) => name.toLowerCase()) ?? [];
  const allowed = [...vary, ...keyed, ...settings.impersonalHeaders];
  const anonymous = new Headers(
    [...request].filter(([name]) => isImpersonal(name) || allowed.includes(name)),
  );
  const keyedCookies = cookiesOf(request).filter((pair) =>
    cookie?.include?.some((name) => pair.startsWith(`${name}=`)),
  );
  if (keyedCookies.length > 0 && !anonymous.has("cookie")) {
    anonymous.set("cookie", keyedCookies.join("; "));
  }
  return anonymous;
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
