import {
  browserCacheTtl,
  cacheLevel,
  edgeCacheTtl,
  heuristicFreshness,
  ignoredQueryParameters,
  impersonalHeaders,
  purgeLog,
  respectClientCacheControl,
  serveStaleTtl,
  sortQueryString,
} from "@selvedge/contract/cache";
import { type CacheSettings, PurgeIndex, type PurgeLog } from "@selvedge/http-cache";
import type { ZoneSnapshot } from "../../zone/snapshot.ts";

const settings = new WeakMap<ZoneSnapshot, CacheSettings>();

export function settingsOf(zone: ZoneSnapshot): CacheSettings {
  const known = settings.get(zone);
  if (known) return known;
  const read = {
    staticTtl: zone.read(edgeCacheTtl),
    browserTtl: zone.read(browserCacheTtl),
    serveStaleTtl: zone.read(serveStaleTtl),
    heuristicFreshness: zone.read(heuristicFreshness) === "on",
    impersonalHeaders: zone.read(impersonalHeaders),
    cacheLevel: zone.read(cacheLevel),
    sortQuery: zone.read(sortQueryString) === "on",
    ignoredParameters: zone.read(ignoredQueryParameters),
    respectClient: zone.read(respectClientCacheControl) === "on",
  };
  settings.set(zone, read);
  return read;
}

const indexes = new WeakMap<PurgeLog, PurgeIndex>();

export function purgesOf(zone: ZoneSnapshot): PurgeIndex {
  const log = zone.read(purgeLog);
  const index = indexes.get(log) ?? new PurgeIndex(log);
  indexes.set(log, index);
  return index;
}
