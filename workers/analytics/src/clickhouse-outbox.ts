import { DurableObject } from "cloudflare:workers";
import type { ColumnBatch } from "@selvedge/analytics";
import { Outbox } from "@selvedge/analytics/clickhouse";
import { errorMessage, log } from "@selvedge/platform";
import { ringBy } from "./alarm.ts";
import type { Env } from "./env.ts";
import { clickHouseOf } from "./stores.ts";

/** ClickHouse wants few, large inserts, and events should show within 2 s. */
const GATHER_MS = 500;
const MAX_RETRY_DELAY_MS = 30_000;
const MAX_INSERTS_PER_ALARM = 100;

/** Takes batches durably, and passes them to ClickHouse for as long as that takes. */
export class ClickHouseOutbox extends DurableObject<Env> {
  readonly #outbox = new Outbox(this.ctx.storage);
  #retryDelay = 0;

  async append(batch: ColumnBatch): Promise<number> {
    const stored = this.#outbox.append(batch);
    await ringBy(this.ctx.storage, Date.now() + (this.#retryDelay || GATHER_MS));
    return stored;
  }

  status() {
    return this.#outbox.status();
  }

  override async alarm(): Promise<void> {
    const clickHouse = clickHouseOf(this.env);
    // Taken out of the configuration: the events stay here, in case it comes back.
    if (!clickHouse) return;
    let more = true;
    try {
      for (let inserts = 0; more && inserts < MAX_INSERTS_PER_ALARM; inserts++) {
        more = await this.#outbox.sendNext(clickHouse);
      }
      this.#retryDelay = 0;
    } catch (error) {
      this.#retryDelay = Math.min(2 * (this.#retryDelay || GATHER_MS), MAX_RETRY_DELAY_MS);
      log("warn", "analytics.clickhouse_failed", {
        error: errorMessage(error),
        retry_ms: this.#retryDelay,
      });
    }
    if (more) await this.ctx.storage.setAlarm(Date.now() + this.#retryDelay);
  }
}
