import { WorkerEntrypoint } from "cloudflare:workers";
import {
  Analytics,
  type EventBatch,
  type EventQuery,
  type GroupQuery,
  QueryError,
  retainedPeriod,
  StoreUnavailable,
} from "@selvedge/analytics";
import { moveNext } from "@selvedge/analytics/sqlite";
import { configOf } from "@selvedge/config";
import type {
  AnalyticsService,
  Answer,
  MoveProgress,
  StoreStatus,
} from "@selvedge/contract/analytics";
import { sessionOf } from "@selvedge/contract/session";
import { watchTraffic } from "./alerts/alerts.ts";
import { alertsStatus, sendTest } from "./alerts/status.ts";
import type { Env } from "./env.ts";
import { detailsOf, keepDetails } from "./event-details.ts";
import { outboxesOf, retentionOf, shardOf, storeOf } from "./stores.ts";
import { markVisitors } from "./visitors.ts";

export { Alerts } from "./alerts/alerts.ts";
export { ClickHouseOutbox } from "./clickhouse-outbox.ts";
export { DayShard } from "./day-shard.ts";
export { FirewallDetails } from "./event-details.ts";
export { VisitorKey } from "./visitors.ts";

async function answer<T>(work: Promise<T>): Promise<Answer<T>> {
  try {
    return { value: await work };
  } catch (error) {
    if (error instanceof QueryError) return { refused: error.message };
    if (error instanceof StoreUnavailable) return { unavailable: error.message };
    throw error;
  }
}

export default class extends WorkerEntrypoint<Env> implements AnalyticsService {
  async ping(): Promise<void> {}

  async ingest(batch: EventBatch) {
    await markVisitors(this.env, batch);
    await keepDetails(this.env, batch);
    const stored = await this.#analytics().ingest(batch);
    if (batch.dataset === "http") await watchTraffic(this.env);
    return stored;
  }

  groups(query: GroupQuery) {
    return answer(this.#analytics().groups(query));
  }

  events(query: EventQuery) {
    return answer(this.#analytics().events(query));
  }

  async firewallDetails(requestIds: string[]) {
    return detailsOf(this.env).read(requestIds);
  }

  eraseFirewallDetails(): Promise<void> {
    return detailsOf(this.env).clear();
  }

  alerts() {
    return answer(alertsStatus(this.env, this.#analytics()));
  }

  testAlerts() {
    return sendTest(this.env);
  }

  async status(): Promise<StoreStatus> {
    const { clickhouse, retention_days } = configOf(this.env).analytics;
    const outboxes = await Promise.all(outboxesOf(this.env).map((outbox) => outbox.status()));
    return {
      store: clickhouse ? "clickhouse" : "sqlite",
      retention_days,
      buffered: outboxes.reduce((sum, { buffered }) => sum + buffered, 0),
      last_error: outboxes.find(({ lastError }) => lastError)?.lastError ?? null,
    };
  }

  async move(): Promise<Answer<MoveProgress>> {
    const { env } = this;
    if (!configOf(env).analytics.clickhouse) {
      return {
        refused:
          "There is nowhere to move to. Add [analytics.clickhouse] to selvedge.toml and restart",
      };
    }
    return answer(
      moveNext((day) => shardOf(env, day), retainedPeriod(retentionOf(env)), storeOf(env)),
    );
  }

  session() {
    return sessionOf(this);
  }

  override fetch(): Response {
    return new Response("Not found", { status: 404 });
  }

  #analytics(): Analytics {
    return new Analytics(storeOf(this.env), retentionOf(this.env));
  }
}
