import { DEFAULT_POOL } from "@selvedge/config";
import type { CacheOverrides, Target } from "@selvedge/http-cache";

/** What the rules decided for a request. The stages behind them read it, and none changes it. */
export interface Route {
  /** What is asked for. */
  readonly url: URL;
  /** The same URL as the origin is sent it, and as the cache keys it. */
  readonly target: Target;
  /** The pool that serves it, and the Host to send if a rule sets one. */
  readonly origin: { readonly pool: string; readonly host?: string | undefined };
  readonly cache: CacheOverrides;
  /**
   * Names whatever the rules did that bears on the response. What is stored for one variant is
   * served to no other, so a rule's cache never reaches a request that the rule does not match.
   */
  readonly variant: string;
}

const DEFAULT_ORIGIN = { pool: DEFAULT_POOL };
const NO_OVERRIDES = {};

/** The route of a request that no rule matches. `sent` is its URL before any parser saw it. */
export function plainRoute(url: URL, sent = url.href): Route {
  const target = targetOf(url, sent);
  return { url, target, origin: DEFAULT_ORIGIN, cache: NO_OVERRIDES, variant: "" };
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
  if (sent === url.href) return url;
  const [, path = "", search = ""] = PARTS.exec(sent) ?? [];
  const pathname = path === "" || RESOLVED_BY_PARSER.test(path) ? url.pathname : path;
  return { origin: url.origin, pathname, search };
}
