import { Analytics, type ColumnBatch, DAY, type GroupQuery } from "@selvedge/analytics";
import { moveNext, Shard, ShardedStore } from "@selvedge/analytics/sqlite";
import { expect, test } from "vitest";
import { localShards } from "./support/local-store.ts";
import { sqliteStorage } from "./support/sqlite-storage.ts";
import { describeStore } from "./support/store-suite.ts";

const now = Date.UTC(2026, 5, 15, 12);
const period = { since: now - 3 * DAY, until: now + 1 };

async function withPaths(store: ShardedStore, events: number, paths: number): Promise<Analytics> {
  const analytics = new Analytics(store, { retentionDays: 21, now: () => now });
  for (let start = 0; start < events; start += 2000) {
    const batch = Array.from({ length: 2000 }, (_, offset) => ({
      time: now - ((start + offset) % 2) * DAY,
      path: `/${(start + offset) % paths}`,
      bytes: start + offset,
    }));
    await analytics.ingest({ id: String(start), dataset: "http", events: batch });
  }
  return analytics;
}

const topPaths: GroupQuery = {
  dataset: "http",
  ...period,
  by: ["path"],
  metrics: { n: { fn: "count" }, bytes: { fn: "sum", field: "bytes" } },
  orderBy: [{ key: "bytes", descending: true }],
  limit: 3,
};

describeStore("the SQLite store", () => new ShardedStore(localShards()));

test("adds up across full segments, an open one and staged batches", async () => {
  const analytics = await withPaths(new ShardedStore(localShards()), 160_000, 1);
  expect(await analytics.groups(topPaths)).toEqual([
    { path: "/0", n: 160_000, bytes: (159_999 * 160_000) / 2 },
  ]);
});

test("stays exact when the groups do not fit in memory, and refuses when no slice does", async () => {
  const shards = localShards();
  const whole = await (await withPaths(new ShardedStore(shards), 6000, 2999)).groups(topPaths);
  expect(whole[0]).toEqual({ path: "/1", n: 3, bytes: 1 + 3000 + 5999 });
  expect(await new ShardedStore(shards, 20_000).groups(topPaths)).toEqual(whole);
  await expect(new ShardedStore(shards, 1000).groups(topPaths)).rejects.toThrow("too many groups");
});

test("keys that occur once need no table, and rank among the repeated ones", async () => {
  const shards = localShards();
  // A hundred paths occur twice, on different days.
  await withPaths(new ShardedStore(shards), 40_000, 39_899);
  for (const query of [
    { ...topPaths, limit: 150 },
    { ...topPaths, limit: 150, orderBy: [{ key: "n", descending: true }] },
    { ...topPaths, by: ["host", "path"], orderBy: [{ key: "n", descending: false }] },
    { ...topPaths, interval: 7 * DAY },
  ]) {
    // 64 slices of this size would hold a third of the paths.
    const rows = await new ShardedStore(shards, 8_000).groups(query);
    expect(rows).toEqual(await new ShardedStore(shards).groups(query));
  }
});

test("a series that does not fit is answered a day at a time, with the same rows", async () => {
  const shards = localShards();
  const series = { ...topPaths, interval: DAY, limit: 10 };
  const whole = await (await withPaths(new ShardedStore(shards), 6000, 2999)).groups(series);
  expect(new Set(whole.map(({ time }) => time)).size).toBe(2);
  expect(await new ShardedStore(shards, 20_000).groups(series)).toEqual(whole);
});

test("a move that fails part-way runs again and counts nothing twice", async () => {
  const shards = localShards();
  const source = await withPaths(new ShardedStore(shards), 20_000, 50);
  const target = new ShardedStore(localShards());
  let appends = 0;
  const failing = {
    append: (batch: ColumnBatch) =>
      ++appends === 2 ? Promise.reject(new Error("down")) : target.append(batch),
  };
  await expect(moveNext(shards, period, failing)).rejects.toThrow("down");
  expect(await moveNext(shards, period, target)).toEqual({ moved: 10_000, remaining: 10_000 });
  expect(await moveNext(shards, period, target)).toEqual({ moved: 10_000, remaining: 0 });
  expect(await moveNext(shards, period, target)).toEqual({ moved: 0, remaining: 0 });
  expect(await target.groups(topPaths)).toEqual(await source.groups(topPaths));
});

test("asking about a day with no events stores nothing, and a later format is refused", () => {
  const storage = sqliteStorage();
  const shard = new Shard(storage);
  expect(shard.events({ dataset: "http", ...period, orderBy: [], limit: 1 })).toEqual([]);
  expect(storage.sql.databaseSize).toBe(0);

  shard.append({ id: "a", dataset: "http", columns: { time: [now] } });
  storage.sql.exec("INSERT INTO schema_versions VALUES (2)");
  expect(() => new Shard(storage)).toThrow("schema version 2");
});
