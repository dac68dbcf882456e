import { DATASET_NAMES, type DatasetName, datasets, type Field } from "../index.ts";

/** In every table's name, so that a later layout can stand beside this one. */
const FORMAT = "v1";

/** Hourly totals by a few dimensions. One over all of them would be as large as the events. */
export interface Rollup {
  name: string;
  dimensions: string[];
  sums: string[];
}

const BYTES = ["bytes", "imageBytesSaved", "visits"];

/** Smallest first: a query takes the first that can answer it. */
export const ROLLUPS: Readonly<Record<DatasetName, Rollup[]>> = {
  http: [
    {
      name: "cache",
      dimensions: [
        "cacheStatus",
        "cacheReason",
        "contentType",
        "host",
        "method",
        "status",
        "device",
      ],
      sums: BYTES,
    },
    { name: "place", dimensions: ["cacheStatus", "country", "colo"], sums: BYTES },
    { name: "path", dimensions: ["cacheStatus", "host", "path"], sums: BYTES },
  ],
  firewall: [{ name: "rule", dimensions: ["action", "source", "ruleId", "attackScore"], sums: [] }],
  speed: [],
  vitals: [],
};

/** Recent inserts whose tokens a table remembers. An outbox only ever repeats its latest. */
const DEDUPLICATION_WINDOW = 10_000;

export function quoted(name: string): string {
  if (!/^\w+$/.test(name)) throw new Error(`"${name}" cannot name a ClickHouse table or column`);
  return `\`${name}\``;
}

export function tableOf(
  database: string,
  dataset: DatasetName,
  rollup?: Rollup,
  suffix?: string,
): string {
  return `${quoted(database)}.${quoted([dataset, rollup?.name, suffix, FORMAT].filter(Boolean).join("_"))}`;
}

function typeOf(field: Field | undefined): string {
  if (field?.kind === "text") return field.maxLength <= 64 ? "LowCardinality(String)" : "String";
  return field?.kind === "code" ? "UInt32" : "Nullable(UInt64)";
}

function tableStatements(
  table: string,
  columns: string[],
  engine: string,
  order: string[],
  days: number,
): string[] {
  return [
    `CREATE TABLE IF NOT EXISTS ${table} (time Int64 CODEC(Delta, ZSTD), ${columns.join(", ")})
     ENGINE = ${engine} PARTITION BY intDiv(time, 86400000) ORDER BY (${order.join(", ")})
     SETTINGS non_replicated_deduplication_window = ${DEDUPLICATION_WINDOW}, ttl_only_drop_parts = 1`,
    `ALTER TABLE ${table} ${columns.map((column) => `ADD COLUMN IF NOT EXISTS ${column}`).join(", ")}`,
    // The extra hour keeps a rollup's row for as long as the last of its events.
    `ALTER TABLE ${table} MODIFY TTL toDateTime(intDiv(time, 1000) + 3600) + INTERVAL ${days} DAY`,
  ];
}

function datasetStatements(database: string, name: DatasetName, days: number): string[] {
  const { fields } = datasets[name];
  const column = (field: string) => `${quoted(field)} ${typeOf(fields[field])}`;
  const events = tableOf(database, name);
  const rollups = ROLLUPS[name].flatMap((rollup) => {
    const table = tableOf(database, name, rollup);
    const keys = ["time", ...rollup.dimensions.map(quoted)];
    const sums = rollup.sums.map(quoted);
    const columns = [
      ...rollup.dimensions.map(column),
      "events UInt64",
      ...sums.map((sum) => `${sum} UInt64`),
    ];
    const totals = [
      "count() AS events",
      ...sums.map((sum) => `sum(ifNull(e.${sum}, 0)) AS ${sum}`),
    ];
    return [
      ...tableStatements(table, columns, "SummingMergeTree", keys, days),
      `CREATE MATERIALIZED VIEW IF NOT EXISTS ${tableOf(database, name, rollup, "view")} TO ${table} AS
       SELECT intDiv(e.time, 3600000) * 3600000 AS ${keys.join(", ")}, ${totals.join(", ")}
       FROM ${events} AS e GROUP BY ALL`,
    ];
  });
  return [
    ...tableStatements(events, Object.keys(fields).map(column), "MergeTree", ["time"], days),
    ...rollups,
  ];
}

/** Statements that bring the database up to date. Running them again changes nothing. */
export function schemaStatements(database: string, retentionDays: number): string[] {
  return [
    `CREATE DATABASE IF NOT EXISTS ${quoted(database)}`,
    ...DATASET_NAMES.flatMap((name) => datasetStatements(database, name, retentionDays)),
  ];
}
