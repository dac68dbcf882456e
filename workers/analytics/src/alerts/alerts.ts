import { DurableObject } from "cloudflare:workers";
import { Analytics, SECOND } from "@selvedge/analytics";
import { configOf, nearHome, readSecret } from "@selvedge/config";
import { errorMessage, log, migrate } from "@selvedge/platform";
import { ringBy } from "../alarm.ts";
import type { Env } from "../env.ts";
import { retentionOf, storeOf } from "../stores.ts";
import { type Change, changesIn, type OpenAlert } from "./conditions.ts";
import { readTraffic } from "./traffic.ts";
import { bodyOf, post } from "./webhook.ts";

const MIGRATIONS = [
  `CREATE TABLE open (alert TEXT PRIMARY KEY, since INTEGER NOT NULL, usual REAL NOT NULL);
   CREATE TABLE outbox (
     id INTEGER PRIMARY KEY, webhook TEXT NOT NULL, body TEXT NOT NULL,
     attempts INTEGER NOT NULL DEFAULT 0, due INTEGER NOT NULL DEFAULT 0)`,
];

const CHECKS_PER_WINDOW = 5;
const MAX_ATTEMPTS = 8;
/** For each webhook. Past it, the oldest messages go. */
const MAX_WAITING = 20;

type Message = { id: number; body: string; attempts: number; due: number };

/** Checks the traffic after it has come, and tells the webhooks. With nothing to do, it sets no alarm. */
export class Alerts extends DurableObject<Env> {
  readonly #sql = this.ctx.storage.sql;
  readonly #config = configOf(this.env).alerts;
  readonly #windowMs = this.#config.window_seconds * SECOND;
  readonly #checkMs = this.#windowMs / CHECKS_PER_WINDOW;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(ctx.storage, MIGRATIONS);
  }

  /** Resolves to the time of the next check. */
  async checkSoon(): Promise<number> {
    await ringBy(this.ctx.storage, Date.now() + this.#checkMs);
    return (await this.ctx.storage.getAlarm()) ?? 0;
  }

  /** The open alerts, and how many messages wait for each webhook that has failed to take one. */
  status(): { open: OpenAlert[]; waiting: Map<string, number> } {
    const failing = this.#sql.exec<{ webhook: string; count: number }>(
      "SELECT webhook, count(*) AS count FROM outbox GROUP BY webhook HAVING max(attempts) > 0",
    );
    const waiting = new Map(failing.toArray().map(({ webhook, count }) => [webhook, count]));
    return { open: this.#open(), waiting };
  }

  override async alarm(): Promise<void> {
    const webhooks = Object.entries(this.#config.webhooks);
    this.#sql.exec(
      "DELETE FROM outbox WHERE webhook NOT IN (SELECT value FROM json_each(?))",
      JSON.stringify(Object.keys(this.#config.webhooks)),
    );
    if (webhooks.length === 0) return void this.#sql.exec("DELETE FROM open");
    await this.#check().catch((error) => {
      log("warn", "alerts.check_failed", { error: errorMessage(error) });
      return this.checkSoon();
    });
    await Promise.all(webhooks.map(([name, { url_env }]) => this.#deliver(name, url_env)));
  }

  #open(): OpenAlert[] {
    return this.#sql.exec<OpenAlert>("SELECT * FROM open").toArray();
  }

  async #check(): Promise<void> {
    const reader = new Analytics(storeOf(this.env), retentionOf(this.env));
    const traffic = await readTraffic(reader, Date.now(), this.#windowMs);
    for (const change of changesIn(traffic, this.#config, this.#open())) {
      this.ctx.storage.transactionSync(() => this.#record(change, traffic.time));
    }
    // An alert can end with no new request, as the bad ones leave the window.
    const hasTraffic = traffic.recent.requests + traffic.recent.attacks > 0;
    if (hasTraffic && this.#open().length > 0) await this.checkSoon();
  }

  #record(change: Change, time: number): void {
    const { alert, state, since, usual, summary } = change;
    log("info", `alerts.${state}`, { alert, summary });
    if (state === "began") this.#sql.exec("INSERT INTO open VALUES (?, ?, ?)", alert, since, usual);
    else this.#sql.exec("DELETE FROM open WHERE alert = ?", alert);
    const body = bodyOf(change, configOf(this.env), time);
    for (const webhook of Object.keys(this.#config.webhooks)) {
      this.#sql.exec("INSERT INTO outbox (webhook, body) VALUES (?, ?)", webhook, body);
      this.#sql.exec(
        `DELETE FROM outbox WHERE id IN
           (SELECT id FROM outbox WHERE webhook = ? ORDER BY id DESC LIMIT -1 OFFSET ?)`,
        webhook,
        MAX_WAITING,
      );
    }
  }

  /** In order, so that an end never overtakes its beginning. */
  async #deliver(webhook: string, variable: string): Promise<void> {
    const waiting = this.#sql
      .exec<Message>("SELECT * FROM outbox WHERE webhook = ? ORDER BY id", webhook)
      .toArray();
    for (const { id, body, attempts, due } of waiting) {
      if (due > Date.now()) return ringBy(this.ctx.storage, due);
      const cause = await post(readSecret(this.env, variable), body);
      if (cause && attempts + 1 < MAX_ATTEMPTS) {
        const retry_ms = this.#checkMs * 2 ** attempts;
        const next = Date.now() + retry_ms;
        log("warn", "alerts.delivery_failed", { webhook, cause, retry_ms });
        this.#sql.exec("UPDATE outbox SET attempts = attempts + 1, due = ? WHERE id = ?", next, id);
        return ringBy(this.ctx.storage, next);
      }
      if (cause) log("error", "alerts.message_dropped", { webhook, cause });
      this.#sql.exec("DELETE FROM outbox WHERE id = ?", id);
    }
  }
}

export const alertsOf = (env: Env) => env.ALERTS.getByName("alerts", nearHome(env));

let nextCheck = 0;

/** Has the requests just stored checked. It never fails, since their batch would be sent again. */
export async function watchTraffic(env: Env): Promise<void> {
  if (Date.now() < nextCheck || Object.keys(configOf(env).alerts.webhooks).length === 0) return;
  try {
    nextCheck = await alertsOf(env).checkSoon();
  } catch (error) {
    log("warn", "alerts.check_failed", { error: errorMessage(error) });
  }
}
