import { DurableObject } from "cloudflare:workers";
import {
  type Addition,
  type ListSettings,
  MAX_LISTS,
  MAX_SHARDS,
  type Selection,
} from "@selvedge/contract/matcher";
import {
  DEFAULT_THRESHOLD,
  type Entries,
  firstOccurrences,
  pickEntries,
  SHARD_HASHES,
} from "@selvedge/hash-match";
import { migrate } from "@selvedge/platform";
import type { Env } from "./env.ts";
import { askShard, askShards, type Layout, sum } from "./shards.ts";

// A row without a name is a deleted list whose shards are still to be erased.
const SCHEMA = [
  `CREATE TABLE lists (
     id TEXT PRIMARY KEY, name TEXT UNIQUE, description TEXT NOT NULL, threshold REAL NOT NULL,
     shards INTEGER NOT NULL, length INTEGER NOT NULL,
     created_on TEXT NOT NULL, modified_on TEXT NOT NULL)`,
];

export type ListRecord = Layout & {
  name: string;
  description: string;
  threshold: number;
  created_on: string;
  modified_on: string;
};

/** The names and layouts of all lists. Writes to a list pass through here, one at a time. */
export class Catalog extends DurableObject<Env> {
  readonly #sql = this.ctx.storage.sql;
  /** The end of each list's queue of writes. */
  readonly #queues = new Map<string, Promise<unknown>>();

  constructor(ctx: DurableObjectState, env: Env) {
    super(ctx, env);
    migrate(ctx.storage, SCHEMA);
  }

  all(): ListRecord[] {
    const query = "SELECT * FROM lists WHERE name IS NOT NULL ORDER BY name";
    return this.#sql.exec<ListRecord>(query).toArray();
  }

  find(name: string): ListRecord | null {
    const query = "SELECT * FROM lists WHERE name = ?";
    return this.#sql.exec<ListRecord>(query, name).toArray()[0] ?? null;
  }

  put(name: string, { description, threshold }: Partial<ListSettings>): ListRecord | null {
    const old = this.find(name);
    if (!old && this.all().length >= MAX_LISTS) return null;
    this.#sql.exec(
      `INSERT INTO lists VALUES (?1, ?2, ?3, ?4, 1, 0, ?5, ?5)
       ON CONFLICT (name) DO UPDATE SET description = ?3, threshold = ?4, modified_on = ?5`,
      crypto.randomUUID(),
      name,
      description ?? old?.description ?? "",
      threshold ?? old?.threshold ?? DEFAULT_THRESHOLD,
      new Date().toISOString(),
    );
    return this.find(name);
  }

  /** The name is free at once. The alarm erases the shards, and the runtime retries it. */
  discard(name: string): Promise<true | null> {
    return this.#write(name, async ({ id }) => {
      this.#sql.exec("UPDATE lists SET name = NULL WHERE id = ?", id);
      await this.ctx.storage.setAlarm(Date.now());
      return true as const;
    });
  }

  override async alarm(): Promise<void> {
    for (const list of this.#sql.exec<Layout>("SELECT * FROM lists WHERE name IS NULL").toArray()) {
      await askShards(this.env, list, (shard) => shard.destroy());
      this.#sql.exec("DELETE FROM lists WHERE id = ?", list.id);
    }
  }

  add(name: string, entries: Entries): Promise<Addition | null> {
    return this.#write(name, async (list) => {
      const full = { ...list, shards: list.shards - 1 };
      const held = await askShards(this.env, full, (shard, floor) =>
        shard.holds(floor, entries.hashes),
      );
      const unheld = firstOccurrences(entries.hashes).filter((at) => !held.some((it) => it[at]));
      const { added, refused } = await this.#append(list, pickEntries(entries, unheld));
      return { added, refused, duplicates: entries.labels.length - added - refused };
    });
  }

  remove(name: string, selection: Selection): Promise<number | null> {
    return this.#write(name, async (list) => {
      const removed = sum(
        await askShards(this.env, list, (shard, floor) => shard.remove(floor, selection)),
      );
      if (removed > 0) this.#save(list);
      return removed;
    });
  }

  async #append(list: Layout, entries: Entries): Promise<{ added: number; refused: number }> {
    const last = list.shards - 1;
    const { added, left, length } = await askShard(this.env, list, last, (shard, floor) =>
      shard.append(floor, entries),
    );
    const grows = left.length > 0 && list.shards < MAX_SHARDS;
    const next = {
      id: list.id,
      shards: last + (grows ? 2 : 1),
      length: last * SHARD_HASHES + length,
    };
    // Saved before the new shard is called, so that no hash is ever where queries do not look.
    if (grows || next.length > list.length) this.#save(next);
    if (!grows) return { added, refused: left.length };
    const rest = await this.#append(next, pickEntries(entries, left));
    return { added: added + rest.added, refused: rest.refused };
  }

  #save({ id, shards, length }: Layout): void {
    const update = "UPDATE lists SET shards = ?, length = ?, modified_on = ? WHERE id = ?";
    this.#sql.exec(update, shards, length, new Date().toISOString(), id);
  }

  /** Runs `work` after the list's earlier writes, or gives null if there is then no such list. */
  async #write<T>(name: string, work: (list: ListRecord) => Promise<T>): Promise<T | null> {
    const run = () => {
      const list = this.find(name);
      return list && work(list);
    };
    const result = (this.#queues.get(name) ?? Promise.resolve()).then(run, run);
    this.#queues.set(name, result);
    try {
      return await result;
    } finally {
      if (this.#queues.get(name) === result) this.#queues.delete(name);
    }
  }
}
