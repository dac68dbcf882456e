import type { ConfigEnv } from "@selvedge/config";
import type { Alerts } from "./alerts/alerts.ts";
import type { ClickHouseOutbox } from "./clickhouse-outbox.ts";
import type { DayShard } from "./day-shard.ts";
import type { FirewallDetails } from "./event-details.ts";
import type { VisitorKey } from "./visitors.ts";

export interface Env extends ConfigEnv {
  ALERTS: DurableObjectNamespace<Alerts>;
  DAYS: DurableObjectNamespace<DayShard>;
  OUTBOXES: DurableObjectNamespace<ClickHouseOutbox>;
  FIREWALL_DETAILS: DurableObjectNamespace<FirewallDetails>;
  VISITOR_KEY: DurableObjectNamespace<VisitorKey>;
}
