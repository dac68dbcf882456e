import type { CacheReason } from "./decision.ts";
import { parseCacheControl, parseDeltaSeconds, secondsOf } from "./fields/cache-control.ts";
import type { Fields, Policy, StoredResponse } from "./policy.ts";

export interface Reuse {
  /** `update` serves the stored response and revalidates it in the background. */
  action: "serve" | "update" | "revalidate";
  /** For `revalidate`, the reason to give if the origin confirms the response. */
  reason: CacheReason;
}

/** Statuses that `stale-if-error` covers (RFC 5861, section 4). */
const ERRORS = new Set([500, 502, 503, 504]);

/** Decides what to do with a stored response that matches the request (RFC 9111, section 4). */
export function reuse(policy: Policy, stored: StoredResponse, request: Fields): Reuse {
  const now = policy.now();
  const staleFor = (now - stored.expiresAt) / 1000;
  const isFresh = staleFor < 0;

  if (policy.settings.respectClient) {
    const wishes = parseCacheControl(request.get("cache-control"));
    const wantsCheck =
      wishes.has("no-cache") ||
      (wishes.size === 0 && request.get("pragma") === "no-cache") ||
      (now - stored.bornAt) / 1000 >= (secondsOf(wishes, "max-age") ?? Infinity) ||
      -staleFor < (secondsOf(wishes, "min-fresh") ?? -Infinity);
    if (wantsCheck) return { action: "revalidate", reason: "client request" };
    if (!isFresh && wishes.has("max-stale")) {
      const accepted = parseDeltaSeconds(wishes.get("max-stale")) ?? Infinity;
      const allowed = Math.min(accepted, stored.grace.error);
      if (staleFor < allowed) return { action: "serve", reason: "max-stale" };
    }
  }

  if (isFresh) return { action: "serve", reason: "fresh" };
  const mayUpdate = !policy.overrides.serve_stale?.disable_stale_while_updating;
  if (mayUpdate && staleFor < stored.grace.updating) {
    return { action: "update", reason: "stale-while-revalidate" };
  }
  return { action: "revalidate", reason: stored.ttl === 0 ? "no-cache" : "TTL expired" };
}

/** The reason to serve the stored response in place of this answer from the origin, if any. */
export function staleFallback(
  policy: Policy,
  stored: StoredResponse,
  answer: number | "unreachable",
): CacheReason | undefined {
  const staleFor = (policy.now() - stored.expiresAt) / 1000;
  if (staleFor >= stored.grace.error) return undefined;
  if (answer === "unreachable") return "origin unreachable";
  return ERRORS.has(answer) ? "origin error" : undefined;
}

export function wantsOnlyCached(request: Fields): boolean {
  return parseCacheControl(request.get("cache-control")).has("only-if-cached");
}

/** Whole seconds, as the Age field gives them. */
export function ageOf(policy: Policy, stored: StoredResponse): number {
  return Math.max(0, Math.floor((policy.now() - stored.bornAt) / 1000));
}
