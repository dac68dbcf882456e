import { DurableObject } from "cloudflare:workers";
import { nearHome } from "@selvedge/config";
import type { StateKey } from "@selvedge/contract/agents";
import { migrate } from "@selvedge/platform";
import type { Env } from "../env.ts";
import { deriveAdminKeys } from "../tokens/admin-keys.ts";
import { identityOf } from "../zone/client.ts";
import { seal, unseal } from "./sealed.ts";

/** For each token or grant, in each space. */
const MAX_VALUES = 1_000;
const MAX_BYTES = 20 * 1024 * 1024;
/** A list stops early at this much text, so that it fits an RPC message. */
const MAX_LIST_BYTES = 8_000_000;

const MIGRATIONS = [
  `CREATE TABLE state (
     space TEXT NOT NULL, holder TEXT NOT NULL, key TEXT NOT NULL, expiresAt INTEGER NOT NULL,
     bytes INTEGER NOT NULL, value BLOB NOT NULL, PRIMARY KEY (space, holder, key));
   CREATE INDEX state_by_expiry ON state (expiresAt);`,
];

const AT = "space = ? AND holder = ? AND key = ?";

export const agentStateOf = (env: Env) => env.AGENT_STATE.getByName("state", nearHome(env));

type Row = Record<keyof StateKey, string> & { value: ArrayBuffer };

let sealingKey: CryptoKey | undefined;

async function sealingKeyOf(env: Env): Promise<CryptoKey> {
  if (!env.SELVEDGE_TOKEN)
    throw new Error("An agent's state cannot be kept without an admin token");
  sealingKey ??= (await deriveAdminKeys(env.SELVEDGE_TOKEN, (await identityOf(env)).zoneId))
    .sealingKey;
  return sealingKey;
}

/**
 * What outlasts an agent's call: its `store`, its paused scripts and their approvals. Values are
 * sealed, since they hold replies, such as the one that gives a new token.
 */
export class AgentState extends DurableObject<Env> {
  readonly #sql = this.ctx.storage.sql;

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(ctx.storage, MIGRATIONS);
  }

  read(at: StateKey): Promise<string | null> {
    return this.#open(this.#row(at));
  }

  async swap(at: StateKey, value: string | null, ttlMs: number): Promise<string | null> {
    const { space, holder, key } = at;
    const plain = new TextEncoder().encode(value ?? "");
    const sealed = await seal(await sealingKeyOf(this.env), [space, holder, key], plain);
    const replaced = this.ctx.storage.transactionSync(() => {
      const before = this.#row(at);
      this.#sql.exec("DELETE FROM state WHERE expiresAt <= ?", Date.now());
      this.#sql.exec(`DELETE FROM state WHERE ${AT}`, space, holder, key);
      if (value === null) return before;
      const { rowsWritten } = this.#sql.exec(
        `INSERT INTO state SELECT ?1, ?2, ?3, ?4, ?5, ?6 WHERE (
           SELECT count(*) < ${MAX_VALUES} AND total(bytes) + ?5 <= ${MAX_BYTES}
           FROM state WHERE space = ?1 AND holder = ?2)`,
        ...[space, holder, key, Date.now() + ttlMs, plain.length, sealed],
      );
      if (rowsWritten > 0) return before;
      throw new Error(`A token's ${space} space holds ${MAX_VALUES} values and ${MAX_BYTES} bytes`);
    });
    return this.#open(replaced);
  }

  /** Every holder's values in a space, oldest first. */
  async list(space: string): Promise<{ holder: string; value: string }[]> {
    const rows: Row[] = [];
    let bytes = 0;
    for (const row of this.#sql.exec<Row>(
      "SELECT * FROM state WHERE space = ? AND expiresAt > ? ORDER BY expiresAt",
      ...[space, Date.now()],
    )) {
      bytes += row.value.byteLength;
      if (bytes > MAX_LIST_BYTES) break;
      rows.push(row);
    }
    const listed = [];
    for (const row of rows) {
      const value = await this.#open(row);
      if (value !== null) listed.push({ holder: row.holder, value });
    }
    return listed;
  }

  #row({ space, holder, key }: StateKey): Row | undefined {
    const [row] = this.#sql.exec<Row>(
      `SELECT * FROM state WHERE ${AT} AND expiresAt > ?`,
      ...[space, holder, key, Date.now()],
    );
    return row;
  }

  /** What was kept under an earlier admin token has ended with it. */
  async #open(row: Row | undefined): Promise<string | null> {
    if (!row) return null;
    const { space, holder, key, value } = row;
    return unseal(await sealingKeyOf(this.env), [space, holder, key], value).catch(() => null);
  }
}
