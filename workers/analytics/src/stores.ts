import { type AnalyticsStore, formatTime, hashOf, type Retention } from "@selvedge/analytics";
import { ClickHouse } from "@selvedge/analytics/clickhouse";
import { type RemoteShard, ShardedStore } from "@selvedge/analytics/sqlite";
import { configOf, nearHome, readSecret } from "@selvedge/config";
import type { Env } from "./env.ts";

export function retentionOf(env: Env): Retention {
  return { retentionDays: configOf(env).analytics.retention_days, now: () => Date.now() };
}

export function shardOf(env: Env, day: number): RemoteShard {
  return env.DAYS.getByName(formatTime(day).slice(0, "YYYY-MM-DD".length), nearHome(env));
}

export function outboxesOf(env: Env) {
  const length = configOf(env).analytics.clickhouse?.outboxes ?? 0;
  return Array.from({ length }, (_, index) => env.OUTBOXES.getByName(String(index), nearHome(env)));
}

export function clickHouseOf(env: Env): ClickHouse | undefined {
  const { clickhouse, retention_days } = configOf(env).analytics;
  if (!clickhouse) return undefined;
  const { url, database, username, password_env } = clickhouse;
  const password = password_env && readSecret(env, password_env);
  return new ClickHouse({
    url,
    database,
    username,
    password: password ?? "",
    retentionDays: retention_days,
  });
}

/** The store that `selvedge.toml` chooses. */
export function storeOf(env: Env): AnalyticsStore {
  const clickHouse = clickHouseOf(env);
  if (!clickHouse) return new ShardedStore((day) => shardOf(env, day));
  const outboxes = outboxesOf(env).length;
  return {
    // By ID, so that a repeated batch meets the outbox that remembers it.
    append: (batch) =>
      env.OUTBOXES.getByName(String(hashOf(batch.id) % outboxes), nearHome(env)).append(batch),
    groups: (query) => clickHouse.groups(query),
    events: (query) => clickHouse.events(query),
  };
}
