import { useState } from "preact/hooks";
import { ConfirmButton, may, Notice, zoneApi } from "../../kit/index.ts";

/** The settings that decide a response's lifetime or key as it is stored. */
export const AFFECTS_STORED = new Set([
  "edge_cache_ttl",
  "browser_cache_ttl",
  "serve_stale_ttl",
  "heuristic_freshness",
  "cache_level",
  "ignored_query_parameters",
  "sort_query_string_for_cache",
]);

export function PurgeOffer() {
  const [isPurged, setPurged] = useState(false);
  if (isPurged) return <Notice tone="good">Purged. The new value now holds for everything.</Notice>;
  return (
    <Notice>
      <span>What is already cached may keep the old value until it expires or is purged.</span>
      {may("cache.purge:write") && (
        <ConfirmButton
          question="Purge everything?"
          consequence="The origin gets more requests until the cache has filled again."
          confirm="Purge everything"
          onConfirm={async () => {
            await zoneApi("/purge_cache", { body: { purge_everything: true } });
            setPurged(true);
          }}
        >
          Purge now
        </ConfirmButton>
      )}
    </Notice>
  );
}
