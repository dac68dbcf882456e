import { DurableObject } from "cloudflare:workers";
import { type EventBatch, HOUR } from "@selvedge/analytics";
import { nearHome } from "@selvedge/config";
import { DETAILS_HOURS, type EventDetails, MAX_DETAILS } from "@selvedge/contract/firewall";
import { migrate } from "@selvedge/platform";
import { ringBy } from "./alarm.ts";
import type { Env } from "./env.ts";

const MIGRATIONS = [
  `CREATE TABLE details (
     requestId TEXT NOT NULL UNIQUE, time INTEGER NOT NULL,
     clientIp TEXT NOT NULL, excerpt TEXT NOT NULL)`,
];

/** Swept together, so that an alarm does not ring for every row. */
const SWEEP_EVERY_MS = HOUR / 6;

type Entry = EventDetails & { requestId: string; time: number };

/** Who sent what. It is kept apart from the events, which last far longer and may go to ClickHouse. */
export class FirewallDetails extends DurableObject<Env> {
  readonly #sql = this.ctx.storage.sql;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(ctx.storage, MIGRATIONS);
  }

  async add(entries: Entry[]): Promise<void> {
    for (const { requestId, time, clientIp, excerpt } of entries) {
      this.#sql.exec(
        "INSERT OR IGNORE INTO details VALUES (?, ?, ?, ?)",
        requestId,
        time,
        clientIp,
        excerpt,
      );
    }
    this.#sql.exec(
      "DELETE FROM details WHERE rowid <= (SELECT max(rowid) FROM details) - ?",
      MAX_DETAILS,
    );
    await ringBy(this.ctx.storage, Date.now() + SWEEP_EVERY_MS);
  }

  read(requestIds: string[]): Record<string, EventDetails> {
    const rows = this.#sql.exec<{ requestId: string; clientIp: string; excerpt: string }>(
      `SELECT requestId, clientIp, excerpt FROM details
       WHERE requestId IN (SELECT value FROM json_each(?)) AND time > ?`,
      JSON.stringify(requestIds),
      oldestKept(),
    );
    return Object.fromEntries(
      Array.from(rows, ({ requestId, ...details }) => [requestId, details]),
    );
  }

  clear(): void {
    this.#sql.exec("DELETE FROM details");
  }

  override async alarm(): Promise<void> {
    this.#sql.exec("DELETE FROM details WHERE time <= ?", oldestKept());
    const remaining = this.#sql.exec("SELECT 1 FROM details LIMIT 1").toArray();
    if (remaining.length > 0) await this.ctx.storage.setAlarm(Date.now() + SWEEP_EVERY_MS);
  }
}

function oldestKept(): number {
  return Date.now() - DETAILS_HOURS * HOUR;
}

export function detailsOf(env: Env) {
  return env.FIREWALL_DETAILS.getByName("details", nearHome(env));
}

/** Stores the `details` of a batch's events. They are no field of the dataset, so go no further. */
export async function keepDetails(env: Env, { dataset, events }: EventBatch): Promise<void> {
  if (dataset !== "firewall") return;
  const entries = events.flatMap(({ requestId, time, details }) =>
    details
      ? { requestId: String(requestId), time: Number(time), ...(details as EventDetails) }
      : [],
  );
  if (entries.length > 0) await detailsOf(env).add(entries);
}
