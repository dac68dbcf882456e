import type { EventBatch, EventQuery, GroupQuery, Row } from "@selvedge/analytics";
import type { EventDetails } from "./firewall.ts";
import type { Service } from "./service.ts";
import type { SessionService } from "./session.ts";

/** Error classes do not survive RPC, so a failure that the asker should read about is a value. */
export type Answer<T> = { value: T } | { refused: string } | { unavailable: string };

export interface StoreStatus {
  store: "sqlite" | "clickhouse";
  retention_days: number;
  /** Events that wait for ClickHouse. */
  buffered: number;
  last_error: string | null;
}

export interface MoveProgress {
  /** Events that this call handed to ClickHouse's buffer. */
  moved: number;
  remaining: number;
}

export interface AlertsStatus {
  /** The conditions that the present window meets. */
  active: { alert: "origin_errors" | "hit_ratio" | "attacks"; summary: string }[];
  webhooks: { name: string; waiting: number }[];
}

export interface TestDelivery {
  name: string;
  failure: string | null;
}

export interface AnalyticsService extends Service, SessionService {
  /** Resolves, once they are durable, to how many of the events were new. */
  ingest(batch: EventBatch): Promise<number>;
  groups(query: GroupQuery): Promise<Answer<Row[]>>;
  events(query: EventQuery): Promise<Answer<Row[]>>;
  /** By request ID, for those that have any. */
  firewallDetails(requestIds: string[]): Promise<Record<string, EventDetails>>;
  eraseFirewallDetails(): Promise<void>;
  alerts(): Promise<Answer<AlertsStatus>>;
  testAlerts(): Promise<TestDelivery[]>;
  status(): Promise<StoreStatus>;
  /** Moves the next part of the built-in store's events to ClickHouse. */
  move(): Promise<Answer<MoveProgress>>;
}
