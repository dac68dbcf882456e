import { isUnqualified, parseCacheControl, secondsOf } from "./fields/cache-control.ts";
import { splitList } from "./fields/list.ts";
import type { Policy } from "./policy.ts";

const REPLACED = /^(max-age|no-cache|no-store)(=\d*)?$/i;

/** The Cache-Control to send with a cacheable response, if settings or rules change it. */
export function browserCacheControl(policy: Policy, headers: Headers): string | undefined {
  const rule = policy.overrides.browser_ttl;
  const floor = rule ? 0 : policy.settings.browserTtl;
  if (!rule && floor === 0) return undefined;

  const original = headers.get("cache-control");
  const withMaxAge = (seconds: number | undefined) =>
    [...splitList(original).filter((member) => !REPLACED.test(member)), `max-age=${seconds}`].join(
      ", ",
    );
  switch (rule?.mode) {
    case "respect_origin":
      return undefined;
    case "bypass":
      return "no-store";
    case "bypass_by_default":
      return original === null && !headers.has("expires") ? "no-store" : undefined;
    case "override_origin":
      return withMaxAge(rule.default);
    case undefined: {
      const directives = parseCacheControl(original);
      if (isUnqualified(directives, "no-cache") || directives.has("no-store")) return undefined;
      return (secondsOf(directives, "max-age") ?? 0) < floor ? withMaxAge(floor) : undefined;
    }
  }
}
