import { DurableObject } from "cloudflare:workers";
import { nearHome } from "@selvedge/config";
import {
  type Addition,
  type ExportPage,
  type ListSettings,
  MAX_LISTS,
  MAX_SHARDS,
  type Selection,
} from "@selvedge/contract/matcher";
import {
  DEFAULT_THRESHOLD,
  type Entries,
  pickEntries,
  placesOf,
  SHARD_HASHES,
  VARIANTS,
} from "@selvedge/hash-match";
import { migrate } from "@selvedge/platform";
import { planAddition } from "./addition.ts";
import type { Env } from "./env.ts";
import { askShard, askShards, countOf, type Layout, readPage, sum } from "./shards.ts";

// A row without a name has shards to be erased: a deleted list, or what a compaction left.
const SCHEMA = [
  `CREATE TABLE lists (
     id TEXT PRIMARY KEY, name TEXT UNIQUE, description TEXT NOT NULL, threshold REAL NOT NULL,
     shards INTEGER NOT NULL, length INTEGER NOT NULL,
     created_on TEXT NOT NULL, modified_on TEXT NOT NULL)`,
  "ALTER TABLE lists ADD COLUMN variants INTEGER NOT NULL DEFAULT 0",
];

/** How long queries that are under way may go on using the shards that a compaction replaced. */
const GRACE_MS = 10_000;

export type ListRecord = Layout & {
  name: string;
  description: string;
  threshold: number;
  variants: 0 | 1;
  created_on: string;
  modified_on: string;
};

type Appended = { added: number; refused: number; layout: Layout };

/** What the catalog has found since it last changed, for queries that run in its isolate. */
export const foundLists = new Map<string, ListRecord>();

export function catalogOf(env: Env): DurableObjectStub<Catalog> {
  return env.CATALOG.getByName("catalog", nearHome(env));
}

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
    const [list] = this.#sql.exec<ListRecord>(query, name).toArray();
    if (list) foundLists.set(name, list);
    return list ?? null;
  }

  put(name: string, settings: Partial<ListSettings>, modifiedOn?: string): ListRecord | null {
    const old = this.find(name);
    if (modifiedOn && modifiedOn !== old?.modified_on) return null;
    if (!old && this.all().length >= MAX_LISTS) return null;
    this.#sql.exec(
      `INSERT INTO lists VALUES (?1, ?2, ?3, ?4, 1, 0, ?5, ?5, ?6)
       ON CONFLICT (name) DO UPDATE
       SET description = ?3, threshold = ?4, modified_on = ?5, variants = ?6`,
      crypto.randomUUID(),
      name,
      settings.description ?? old?.description ?? "",
      settings.threshold ?? old?.threshold ?? DEFAULT_THRESHOLD,
      // It is the list's ETag, so two changes within a millisecond must still differ.
      new Date(Math.max(Date.now(), old ? Date.parse(old.modified_on) + 1 : 0)).toISOString(),
      Number(settings.variants ?? old?.variants ?? true),
    );
    return this.find(name);
  }

  /** The name is free at once. The alarm erases the shards, and the runtime retries it. */
  discard(name: string, modifiedOn?: string): Promise<true | null> {
    return this.#write(name, async ({ id, modified_on }) => {
      if (modifiedOn && modifiedOn !== modified_on) return null;
      this.#sql.exec("UPDATE lists SET name = NULL WHERE id = ?", id);
      foundLists.clear();
      await this.ctx.storage.setAlarm(Date.now());
      return true as const;
    });
  }

  override async alarm(): Promise<void> {
    const nameless = () =>
      this.#sql.exec<Layout>("SELECT * FROM lists WHERE name IS NULL").toArray();
    const due = new Set(nameless().map(({ id }) => id));
    // A compaction's copy has no name either, until its write ends.
    await Promise.allSettled(this.#queues.values());
    for (const list of nameless().filter(({ id }) => due.has(id))) {
      await askShards(this.env, list, (shard) => shard.destroy());
      this.#sql.exec("DELETE FROM lists WHERE id = ?", list.id);
    }
  }

  add(name: string, given: Entries): Promise<Addition | null> {
    return this.#write(name, async (found) => {
      const entries = found.variants ? given : { ...given, variants: undefined };
      const overflows = found.length + placesOf(entries) > found.shards * SHARD_HASHES;
      const list = overflows && (await this.#isSparse(found)) ? await this.#compact(found) : found;
      const { fresh, removeSuperseded } = await planAddition(this.env, list, entries);
      const { added: stored, refused } = await this.#append(list, fresh);
      const added = stored - (await removeSuperseded(fresh.labels.length - refused));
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

  async #append(list: Layout, entries: Entries): Promise<Appended> {
    const last = list.shards - 1;
    const { added, left, length } = await askShard(this.env, list, last, (shard, floor) =>
      shard.append(floor, entries),
    );
    const grows = left.length > 0 && list.shards < MAX_SHARDS;
    const layout = {
      id: list.id,
      shards: last + (grows ? 2 : 1),
      length: last * SHARD_HASHES + length,
    };
    // Saved before the new shard is called, so that no hash is ever where queries do not look.
    if (grows || layout.length > list.length) this.#save(layout);
    if (!grows) return { added, refused: left.length, layout };
    const rest = await this.#append(layout, pickEntries(entries, left));
    return { ...rest, added: added + rest.added };
  }

  async #isSparse(list: Layout): Promise<boolean> {
    const { count, with_variants } = await countOf(this.env, list);
    return count + with_variants * VARIANTS <= list.length / 2;
  }

  /**
   * Frees the places of removed hashes, by copying the others to new shards. Queries use the old
   * shards until the copy is whole, so a failure midway loses nothing.
   */
  async #compact(old: Layout): Promise<Layout> {
    let copy: Layout = { id: crypto.randomUUID(), shards: 1, length: 0 };
    await this.#condemn(copy);
    for (let position: number | undefined = 0; position !== undefined; ) {
      const { next, ...entries }: ExportPage = await readPage(this.env, old, position);
      copy = (await this.#append(copy, entries)).layout;
      position = next?.position;
    }
    // With no `await` between them, these writes are one transaction.
    this.#sql.exec("DELETE FROM lists WHERE id = ?", copy.id);
    this.#sql.exec("UPDATE lists SET id = ? WHERE id = ?", copy.id, old.id);
    this.#save(copy);
    await this.#condemn(old);
    return copy;
  }

  #condemn({ id, shards, length }: Layout): Promise<void> {
    const insert = "INSERT INTO lists VALUES (?, NULL, '', 0, ?, ?, '', '', 0)";
    this.#sql.exec(insert, id, shards, length);
    return this.ctx.storage.setAlarm(Date.now() + GRACE_MS);
  }

  #save({ id, shards, length }: Layout): void {
    const update = "UPDATE lists SET shards = ?, length = ?, modified_on = ? WHERE id = ?";
    this.#sql.exec(update, shards, length, new Date().toISOString(), id);
    foundLists.clear();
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
