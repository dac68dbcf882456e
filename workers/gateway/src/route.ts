import { DEFAULT_POOL } from "@selvedge/config";
import type { CacheOverrides, Target } from "@selvedge/http-cache";
import type { Decision, HeaderEdit, SettingOverrides } from "@selvedge/rules";

/** What the rules decided for a request. The stages behind them read it, and none changes it. */
export interface Route {
  /** What is asked for, after any rewrite. */
  readonly url: URL;
  /** The same URL as the origin is sent it, and as the cache keys it. */
  readonly target: Target;
  /** The pool that serves it, and the Host to send if a rule sets one. */
  readonly origin: { readonly pool: string; readonly host?: string | undefined };
  /** Made as the request leaves for the origin. */
  readonly requestHeaders: readonly HeaderEdit[];
  readonly settings: SettingOverrides | undefined;
  readonly cache: CacheOverrides;
  /**
   * Names whatever the rules did that bears on the response. What is stored for one variant is
   * served to no other, so a rule's cache never reaches a request that the rule does not match.
   */
  readonly variant: string;
  /** The headers that a response will leave with, where rules may edit them. */
  readonly finalHeaders?: (response: Response) => Headers;
}

/** The route of a request that no rule matches. `sent` is its URL before any parser saw it. */
export function plainRoute(url: URL, sent = url.href): Route {
  return routeOf(url, sent, url, { variant: "", matched: [] });
}

/** `url` is `asked`, or what rules rewrote it to. A part that they left alone stays as it was sent. */
export function routeOf(asked: URL, sent: string, url: URL, decision: Decision): Route {
  const {
    pool = DEFAULT_POOL,
    host,
    requestHeaders = [],
    settings,
    cache = {},
    variant,
  } = decision;
  const original = targetOf(asked, sent);
  const part = (name: "pathname" | "search") => (url[name] === asked[name] ? original : url)[name];
  const target =
    url === asked
      ? original
      : { origin: url.origin, pathname: part("pathname"), search: part("search") };
  return { url, target, origin: { pool, host }, requestHeaders, settings, cache, variant };
}

/** What the URL parser resolves, and an origin might read in another way. */
const RESOLVED_BY_PARSER = /\\|\/(\.|%2e){1,2}(\/|$)/i;
const PARTS = /^[^/]*\/\/[^/]*([^?#]*)([^#]*)/s;

/**
 * A parser escapes characters such as `^` and `'`, which would break a signed URL, so the target
 * stays as it was sent. Where parsing changes what a path means, the rules have seen the parsed
 * one, and so must the origin.
 */
function targetOf(url: URL, sent: string): Target {
  if (sent === url.href && !sent.endsWith("?")) return url;
  const [, path = "", search = ""] = PARTS.exec(sent) ?? [];
  const pathname = path === "" || RESOLVED_BY_PARSER.test(path) ? url.pathname : path;
  return { origin: url.origin, pathname, search };
}
