import { DurableObject } from "cloudflare:workers";
import { nearHome } from "@selvedge/config";
import type { StateKey } from "@selvedge/contract/agents";
import { migrate } from "@selvedge/platform";
import type { Env } from "../env.ts";

/** For each token or grant, in each space. */
const MAX_VALUES = 1_000;
const MAX_BYTES = 20 * 1024 * 1024;
/** A list stops early at this much text, so that it fits an RPC message. */
const MAX_LIST_LENGTH = 8_000_000;

const MIGRATIONS = [
  `CREATE TABLE state (
     space TEXT NOT NULL, holder TEXT NOT NULL, key TEXT NOT NULL, expiresAt INTEGER NOT NULL,
     bytes INTEGER NOT NULL, value TEXT NOT NULL, PRIMARY KEY (space, holder, key));
   CREATE INDEX state_by_expiry ON state (expiresAt);`,
];

const AT = "space = ? AND holder = ? AND key = ?";

export const agentStateOf = (env: Env) => env.AGENT_STATE.getByName("state", nearHome(env));

/** What outlasts an agent's call: its `store`, its paused scripts and their approvals. */
export class AgentState extends DurableObject<Env> {
  readonly #sql = this.ctx.storage.sql;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(ctx.storage, MIGRATIONS);
  }

  read({ space, holder, key }: StateKey): string | null {
    const [row] = this.#sql.exec<{ value: string }>(
      `SELECT value FROM state WHERE ${AT} AND expiresAt > ?`,
      ...[space, holder, key, Date.now()],
    );
    return row?.value ?? null;
  }

  swap(at: StateKey, value: string | null, ttlMs: number): string | null {
    const { space, holder, key } = at;
    return this.ctx.storage.transactionSync(() => {
      const before = this.read(at);
      this.#sql.exec("DELETE FROM state WHERE expiresAt <= ?", Date.now());
      this.#sql.exec(`DELETE FROM state WHERE ${AT}`, space, holder, key);
      if (value === null) return before;
      const { rowsWritten } = this.#sql.exec(
        `INSERT INTO state SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE (
           SELECT count(*) < ${MAX_VALUES} AND total(bytes) + ?5 <= ${MAX_BYTES}
           FROM state WHERE space = ?1 AND holder = ?2)`,
        ...[space, holder, key, Date.now() + ttlMs, new TextEncoder().encode(value).length, value],
      );
      if (rowsWritten > 0) return before;
      throw new Error(`A token's ${space} space holds ${MAX_VALUES} values and ${MAX_BYTES} bytes`);
    });
  }

  /** Every holder's values in a space, oldest first. */
  list(space: string): { holder: string; value: string }[] {
    const rows = this.#sql.exec<{ holder: string; value: string }>(
      "SELECT holder, value FROM state WHERE space = ? AND expiresAt > ? ORDER BY expiresAt",
      ...[space, Date.now()],
    );
    const listed = [];
    let length = 0;
    for (const row of rows) {
      length += row.value.length;
      if (length > MAX_LIST_LENGTH) break;
      listed.push(row);
    }
    return listed;
  }
}
