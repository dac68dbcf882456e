import {
  browserCacheTtl,
  cacheLevel,
  edgeCacheTtl,
  ignoredQueryParameters,
  purgeLog,
  respectClientCacheControl,
  serveStaleTtl,
  sortQueryString,
} from "@selvedge/contract/cache";
import { type Policy, PurgeIndex, type PurgeLog } from "@selvedge/http-cache";
import type { Visit } from "../visit.ts";

export function policyOf({ zone, notes }: Visit): Policy {
  const settings = {
    staticTtl: zone.read(edgeCacheTtl),
    browserTtl: zone.read(browserCacheTtl),
    serveStaleTtl: zone.read(serveStaleTtl),
    cacheLevel: zone.read(cacheLevel),
    sortQuery: zone.read(sortQueryString) === "on",
    ignoredParameters: zone.read(ignoredQueryParameters),
    respectClient: zone.read(respectClientCacheControl) === "on",
  };
  return { settings, overrides: notes.cacheOverrides ?? {}, now: () => Date.now() };
}

const indexes = new WeakMap<PurgeLog, PurgeIndex>();

export function purgesOf({ zone }: Visit): PurgeIndex {
  const log = zone.read(purgeLog);
  const index = indexes.get(log) ?? new PurgeIndex(log);
  indexes.set(log, index);
  return index;
}
