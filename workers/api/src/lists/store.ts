import type { ListContentsV1 } from "@selvedge/contract/lists";
import { migrate } from "@selvedge/platform";
import { newId } from "@selvedge/platform/id";
import {
  keyOf,
  type ListState,
  type ListStates,
  type NamedList,
  NO_ITEMS,
  openList,
} from "@selvedge/rules/lists";
import type { Env } from "../env.ts";
import { ApiError } from "../http/index.ts";
import { checkItemsForLoops } from "../rulesets/zone-rules.ts";
import { Edit } from "./edit.ts";
import { deleteIndexesBut, putIndex, readIndex } from "./indexes.ts";
import { ITEM_SCHEMA, ItemTable } from "./item-table.ts";

/** In all lists together. */
export const MAX_LIST_ITEMS = 1_000_000;
/** One index is one value in KV, which holds 25 MiB. */
export const MAX_INDEX_BYTES = 25_000_000;
/** A gateway isolate may hold every index, in 128 MB that it also serves from. */
export const MAX_ALL_INDEX_BYTES = 32_000_000;
export const REMEMBERED_OPERATIONS = 100;

const MIGRATIONS = [
  `CREATE TABLE lists (
     number INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, state TEXT NOT NULL,
     indexBytes INTEGER NOT NULL DEFAULT 0, previousIndex TEXT);
   CREATE TABLE operations (id TEXT NOT NULL UNIQUE, completed TEXT NOT NULL);
   ${ITEM_SCHEMA}`,
];

type ListRow = {
  number: number;
  id: string;
  state: string;
  indexBytes: number;
  previousIndex: string | null;
};

/** The items of all lists, and their indexes in KV. It must be given one task at a time. */
export class ListStore {
  readonly #storage: DurableObjectStorage;
  readonly #sql: SqlStorage;
  readonly #env: Env;

  constructor(storage: DurableObjectStorage, env: Env) {
    migrate(storage, MIGRATIONS);
    this.#storage = storage;
    this.#sql = storage.sql;
    this.#env = env;
  }

  states(): ListStates {
    return Object.fromEntries(this.#rows().map(({ id, state }) => [id, JSON.parse(state)]));
  }

  stateOf(id: string): ListState {
    const row = this.#row(id);
    return row ? JSON.parse(row.state) : NO_ITEMS;
  }

  itemsOf(id: string): ItemTable {
    return new ItemTable(this.#sql, this.#row(id)?.number ?? 0);
  }

  /** Makes all of a change or none of it. A new index is in KV before any state names it. */
  async change(
    { id, name, kind }: NamedList,
    apply: (edit: Edit) => void | Promise<void>,
    { repack = false } = {},
  ): Promise<void> {
    if (!this.#row(id)) this.#insert(id, NO_ITEMS);
    const before = this.stateOf(id);
    const items = this.itemsOf(id);
    const edit = new Edit(kind, items, before);
    try {
      items.begin();
      await apply(edit);
      if (!edit.changed && !repack) return items.commit();
      if (edit.grew) this.#checkCount(edit.count - before.count);

      let { state, packed } = edit.finish({ repack });
      if (kind === "redirect") {
        const index = packed ?? (state.index ? await readIndex(this.#env, state.index) : undefined);
        if (state.index && !index) ({ state, packed } = edit.finish({ repack: true }));
        const list = openList(kind, state, packed ?? index);
        await edit.refuseLoops(list);
        if (edit.grew) await checkItemsForLoops(this.#env, name, list, edit.touched);
      }
      if (packed && state.index) {
        if (edit.grew) this.#checkSize(id, packed.length);
        await putIndex(this.#env, state.index, packed);
      }
      this.#storage.transactionSync(() => {
        this.#sql.exec("UPDATE lists SET state = ? WHERE id = ?", JSON.stringify(state), id);
        if (state.index !== before.index) {
          this.#sql.exec(
            "UPDATE lists SET indexBytes = ?, previousIndex = ? WHERE id = ?",
            ...[packed?.length ?? 0, before.index ?? null, id],
          );
        }
        items.commit();
      });
    } finally {
      await items.rollBack();
    }
  }

  /** Undoes the change that a crash interrupted, if any. */
  async recover(): Promise<void> {
    for (const { id } of this.#rows()) await this.itemsOf(id).rollBack();
  }

  /** Drops the lists that the rulebook no longer has, and the indexes that no gateway still needs. */
  async sweep(lists: NamedList[]): Promise<void> {
    for (const { id, number } of this.#rows()) {
      if (lists.some((list) => list.id === id)) continue;
      await this.itemsOf(id).clear();
      this.#sql.exec("DELETE FROM lists WHERE number = ?", number);
    }
    // An isolate that starts from a lagging copy of the zone asks for the previous index.
    const used = this.#rows().flatMap((row) => [row.previousIndex, this.stateOf(row.id).index]);
    await deleteIndexesBut(this.#env, new Set(used));
  }

  /** Takes in the items of version 1, each with its ID, place and time. */
  adopt(lists: NamedList[], { items, operations }: ListContentsV1, states: ListStates): void {
    this.#storage.transactionSync(() => {
      for (const { id, kind } of lists.filter(({ id }) => !this.#row(id))) {
        this.#insert(id, states[id] ?? NO_ITEMS);
        const table = this.itemsOf(id);
        for (const [index, item] of (items[id] ?? []).entries()) {
          table.restore(index + 1, keyOf(kind, item.value), item);
        }
      }
      for (const { id, completed } of operations.toReversed()) this.recordOperation(id, completed);
    });
  }

  recordOperation(id = newId(), completed = new Date().toISOString()): string {
    this.#sql.exec("INSERT OR IGNORE INTO operations VALUES (?, ?)", id, completed);
    this.#sql.exec(
      "DELETE FROM operations WHERE rowid <= (SELECT max(rowid) FROM operations) - ?",
      REMEMBERED_OPERATIONS,
    );
    return id;
  }

  completionOf(operationId: string): string | undefined {
    return this.#sql
      .exec<{ completed: string }>("SELECT completed FROM operations WHERE id = ?", operationId)
      .toArray()[0]?.completed;
  }

  #checkCount(added: number): void {
    const count = Object.values(this.states()).reduce((sum, { count }) => sum + count, added);
    if (count <= MAX_LIST_ITEMS) return;
    throw new ApiError(400, `All lists together hold at most ${MAX_LIST_ITEMS} items`);
  }

  #checkSize(id: string, bytes: number): void {
    const total = this.#rows().reduce(
      (sum, row) => (row.id === id ? sum : sum + row.indexBytes),
      bytes,
    );
    if (bytes <= MAX_INDEX_BYTES && total <= MAX_ALL_INDEX_BYTES) return;
    const sizes = `This list would take ${bytes} bytes in a gateway, and all lists ${total}`;
    throw new ApiError(
      413,
      `${sizes}. The limits are ${MAX_INDEX_BYTES} and ${MAX_ALL_INDEX_BYTES}`,
    );
  }

  #insert(id: string, state: ListState): void {
    this.#sql.exec("INSERT INTO lists (id, state) VALUES (?, ?)", id, JSON.stringify(state));
  }

  #rows(): ListRow[] {
    return this.#sql.exec<ListRow>("SELECT * FROM lists").toArray();
  }

  #row(id: string): ListRow | undefined {
    return this.#sql.exec<ListRow>("SELECT * FROM lists WHERE id = ?", id).toArray()[0];
  }
}
