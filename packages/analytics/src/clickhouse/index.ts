export { ClickHouse, type ClickHouseOptions } from "./clickhouse.ts";
export { Outbox, type OutboxStatus } from "./outbox.ts";
