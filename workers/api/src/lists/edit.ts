import { newId } from "@selvedge/platform/id";
import {
  type Entry,
  hasFixedTarget,
  keyOf,
  type List,
  type ListKind,
  type ListState,
  loopFrom,
  MAX_REDIRECT_CHAIN,
  packList,
} from "@selvedge/rules/lists";
import { ApiError } from "../http/index.ts";
import type { ItemTable } from "./item-table.ts";

/** The changes that one list sends to every gateway. Past either limit they go into its index. */
const MAX_CHANGES = 1_000;
export const MAX_CHANGES_LENGTH = 16_000;

/** One write to a list's items. It notes what gateways must be told. */
export class Edit {
  readonly kind: ListKind;
  readonly #items: ItemTable;
  readonly #before: ListState;
  readonly #now: number;
  /** The keys that were written or deleted. Null once there are too many to send. */
  #touched: Set<string> | null = new Set();
  count: number;
  /** Whether it added or replaced an item, and so can be refused for its size. */
  grew = false;

  constructor(kind: ListKind, items: ItemTable, before: ListState) {
    this.kind = kind;
    this.#items = items;
    this.#before = before;
    this.#now = Math.max(Date.now(), before.modifiedAt + 1);
    this.count = before.count;
  }

  get changed(): boolean {
    return this.#touched?.size !== 0;
  }

  /** The keys that it wrote or deleted, unless they are very many. */
  get touched(): ReadonlySet<string> | undefined {
    return this.#touched ?? undefined;
  }

  /** Takes each batch off the array, to free it. With `replace`, every other item goes. */
  async add(batches: string[], replace: boolean): Promise<void> {
    const last = this.#items.lastPosition();
    const kept = new Set<number>();
    // IDs that share a prefix lie together in their index, which makes them quick to insert.
    const idPrefix = newId().slice(8);
    for (let batch = batches.shift(); batch; batch = batches.shift()) {
      const { added, keys } = this.#items.upsert(batch, idPrefix, this.#now);
      this.count += added;
      this.grew ||= keys.length > 0;
      this.#touch(keys);
      if (replace && last > 0) for (const each of this.#items.positionsOf(batch)) kept.add(each);
      if (batches.length > 0) await scheduler.wait(0);
    }
    if (replace) for await (const keys of this.#items.prune(0, last, kept)) this.#removed(keys);
  }

  remove(ids: string[]): void {
    this.#removed(this.#items.remove(ids.flatMap((id) => this.#items.get(id)?.position ?? [])));
  }

  /** The list's next state. A new index comes with its bytes. */
  finish({ repack = false } = {}): { state: ListState; packed?: Uint8Array } {
    const state = {
      count: this.count,
      modifiedAt: this.changed ? this.#now : this.#before.modifiedAt,
    };
    if (this.count === 0) return { state: { ...state, added: [] } };
    const changes = !repack && this.#touched && this.#changes(this.#touched);
    if (changes && JSON.stringify(changes).length <= MAX_CHANGES_LENGTH) {
      return { state: { ...state, ...changes, index: this.#before.index } };
    }
    const packed = packList(this.kind, this.#items.sorted(this.kind === "redirect"));
    return { state: { ...state, added: [], index: newId() }, packed };
  }

  /** A new loop passes through a new item, unless a removal uncovered it or paths are carried on. */
  async refuseLoops(list: List): Promise<void> {
    const written = Array.from(
      this.#touched ?? [],
      (key): Entry => [key, this.#items.valueAt(key) ?? ""],
    );
    if (this.#touched && written.every(([, value]) => value && hasFixedTarget(value))) {
      for (const entry of written) refuseLoop(entry, list);
      return;
    }
    for await (const rows of this.#items.pages()) {
      for (const { key, value } of rows) refuseLoop([key, value], list);
    }
  }

  #changes(touched: Set<string>) {
    const { added, removed = [], index } = this.#before;
    const isUntouched = (key: string) => !touched.has(key);
    const changes = {
      added: added.filter((value) => isUntouched(keyOf(this.kind, value))),
      removed: removed.filter(isUntouched),
    };
    for (const key of touched) {
      const value = this.#items.valueAt(key);
      if (value !== undefined) changes.added.push(value);
      else if (index) changes.removed.push(key);
    }
    return changes;
  }

  #removed(keys: string[]): void {
    this.count -= keys.length;
    this.#touch(keys);
  }

  #touch(keys: string[]): void {
    if (!this.#touched || this.#touched.size + keys.length > MAX_CHANGES) this.#touched = null;
    else for (const key of keys) this.#touched.add(key);
  }
}

function refuseLoop(entry: Entry, { redirect }: List): void {
  const urls = redirect && loopFrom(entry, redirect);
  if (!urls) return;
  const isCut = urls.length > MAX_REDIRECT_CHAIN;
  const chain = (isCut ? urls.slice(0, 3) : urls).map((url) => url.slice(0, 200)).join(" → ");
  const end = isCut ? `, and on past the ${MAX_REDIRECT_CHAIN} redirects that browsers follow` : "";
  throw new ApiError(400, `This would make a redirect loop: ${chain}${end}`);
}
