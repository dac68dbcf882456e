import { ClickHouseError, ClickHouseLogLevel, createClient } from "@clickhouse/client-web";
import { errorMessage } from "@selvedge/platform";
import {
  type AnalyticsReader,
  type ColumnBatch,
  type EventQuery,
  type GroupQuery,
  type Row,
  StoreUnavailable,
  type Value,
} from "../index.ts";
import { quoted, schemaStatements, tableOf } from "./schema.ts";
import { eventStatement, groupStatement, type Statement } from "./sql.ts";

export interface ClickHouseOptions {
  url: string;
  database: string;
  username: string;
  password: string;
  retentionDays: number;
}

const REQUEST_TIMEOUT_MS = 20_000;

/** One ClickHouse database, over HTTP. Writers go through an `Outbox`. */
export class ClickHouse implements AnalyticsReader {
  /** What `prepare` runs. */
  readonly schema: string[];
  readonly url: string;
  readonly #database: string;
  readonly #client: ReturnType<typeof createClient>;

  constructor({ url, database, username, password, retentionDays }: ClickHouseOptions) {
    this.schema = schemaStatements(database, retentionDays);
    this.url = url;
    this.#database = database;
    this.#client = createClient({
      url,
      username,
      password,
      application: "selvedge",
      // A Worker's URL holds 16 KB, and a long filter does not fit.
      use_multipart_params_auto: true,
      request_timeout: REQUEST_TIMEOUT_MS,
      // Callers report failures; the client's own log would repeat them with the query's values.
      log: { level: ClickHouseLogLevel.OFF },
    });
  }

  /** Creates or updates the tables. */
  async prepare(): Promise<void> {
    for (const query of this.schema) await this.#client.command({ query });
  }

  /** A repeat of a recent batch ID is ignored, by the rollups too. */
  async insert({ id, dataset, columns }: ColumnBatch): Promise<void> {
    const fields = Object.keys(columns).filter((name) => name !== "time");
    await this.#client.insert({
      table: tableOf(this.#database, dataset),
      format: "JSONCompactEachRow",
      columns: ["time", ...fields.map(quoted)],
      values: columns.time.map((time, index) => [
        time,
        ...fields.map((name) => columns[name]?.[index]),
      ]),
      clickhouse_settings: {
        async_insert: 0,
        insert_deduplication_token: id,
        deduplicate_blocks_in_dependent_materialized_views: 1,
        max_partitions_per_insert_block: "0",
      },
    });
  }

  groups(query: GroupQuery): Promise<Row[]> {
    return this.#select(groupStatement(this.#database, query));
  }

  events(query: EventQuery): Promise<Row[]> {
    return this.#select(eventStatement(this.#database, query));
  }

  async #select({ sql, params, columns }: Statement): Promise<Row[]> {
    try {
      const result = await this.#client.query({
        query: sql,
        query_params: params,
        format: "JSONCompactEachRow",
        clickhouse_settings: { output_format_json_quote_64bit_integers: 0, wait_end_of_query: 1 },
      });
      const rows = await result.json<Value[]>();
      return rows.map((row) =>
        Object.fromEntries(columns.map((name, index) => [name, row[index] ?? null])),
      );
    } catch (error) {
      // Tables appear with the first event.
      if (error instanceof ClickHouseError && /^UNKNOWN_(?:TABLE|DATABASE)$/.test(error.type ?? ""))
        return [];
      throw new StoreUnavailable(`ClickHouse did not answer the query: ${errorMessage(error)}`);
    }
  }
}
