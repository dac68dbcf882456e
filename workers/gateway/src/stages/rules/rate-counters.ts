import { DurableObject } from "cloudflare:workers";
import { migrate } from "@selvedge/platform";
import { type Counter, expiryOf, type Report, settle } from "@selvedge/rate-limit";
import type { Env } from "../../env.ts";

declare module "../../env.ts" {
  interface Env {
    RATE_COUNTERS: DurableObjectNamespace<RateCounters>;
  }
}

const MIGRATIONS = [
  `CREATE TABLE counters (
     key TEXT PRIMARY KEY, json TEXT NOT NULL, expiresAt INTEGER NOT NULL) WITHOUT ROWID`,
];

const SWEEP_EVERY_MS = 300_000;

/** One shard of the rate limits' shared counters. */
export class RateCounters extends DurableObject<Env> {
  readonly #sql = this.ctx.storage.sql;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(ctx.storage, MIGRATIONS);
  }

  /** Adds an isolate's reports, and answers with each key's total, in the same order. */
  async add(reports: Report[]): Promise<Counter[]> {
    const now = Date.now();
    const totals = reports.map((report) => this.#settle(report, now));
    const { storage } = this.ctx;
    if ((await storage.getAlarm()) === null) await storage.setAlarm(now + SWEEP_EVERY_MS);
    return totals;
  }

  override async alarm(): Promise<void> {
    const now = Date.now();
    this.#sql.exec("DELETE FROM counters WHERE expiresAt <= ?", now);
    const remaining = this.#sql.exec("SELECT 1 FROM counters LIMIT 1").toArray();
    if (remaining.length > 0) await this.ctx.storage.setAlarm(now + SWEEP_EVERY_MS);
  }

  #settle(report: Report, now: number): Counter {
    const { key, policy } = report;
    const [row] = this.#sql.exec<{ json: string }>("SELECT json FROM counters WHERE key = ?", key);
    const counter = settle(row && JSON.parse(row.json), report, now);
    this.#sql.exec(
      "INSERT OR REPLACE INTO counters VALUES (?, ?, ?)",
      ...[key, JSON.stringify(counter), expiryOf(counter, policy)],
    );
    return counter;
  }
}
