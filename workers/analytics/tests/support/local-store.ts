import { Analytics, type AnalyticsEvent, type DatasetName } from "@selvedge/analytics";
import { type RemoteShard, Shard, ShardedStore } from "@selvedge/analytics/sqlite";
import { sqliteStorage } from "./sqlite-storage.ts";

/** Shards in memory, whose answers are copied as RPC copies them. */
export function localShards(): (day: number) => RemoteShard {
  const shards = new Map<number, Shard>();
  return (day) => {
    const shard = shards.get(day) ?? new Shard(sqliteStorage());
    shards.set(day, shard);
    return {
      append: async (batch) => shard.append(batch),
      groups: async (...args) => structuredClone(shard.groups(...args)),
      census: async (query) => shard.census(query),
      singles: async (...args) => shard.singles(...args),
      events: async (query) => shard.events(query),
      unmoved: async () => shard.unmoved(),
      export: async (...args) => shard.export(...args),
      markMoved: async (id) => shard.markMoved(id),
    };
  };
}

/** The built-in store, holding these events at the time `now`. */
export async function analyticsWith(
  now: number,
  events: { [D in DatasetName]?: AnalyticsEvent<D>[] },
): Promise<Analytics> {
  const analytics = new Analytics(new ShardedStore(localShards()), {
    retentionDays: 21,
    now: () => now,
  });
  for (const [dataset, list] of Object.entries(events)) {
    await analytics.ingest({ id: dataset, dataset: dataset as DatasetName, events: list });
  }
  return analytics;
}
