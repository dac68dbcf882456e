import { DurableObject } from "cloudflare:workers";
import { decodeDocument } from "@selvedge/contract/documents";
import { rulebook } from "@selvedge/contract/firewall";
import { listStates } from "@selvedge/contract/lists";
import { rulesUsing } from "@selvedge/rules";
import { itemMatcher, type ListItem, type NamedList } from "@selvedge/rules/lists";
import type { Env } from "../env.ts";
import { ApiError, requireMatch } from "../http/index.ts";
import { readDocument, updateDocument, zoneOf } from "../zone/client.ts";
import { findList, type Outcome, tagOf } from "./client.ts";
import type { Edit } from "./edit.ts";
import { readIndex } from "./indexes.ts";
import { ListStore } from "./store.ts";

/** When the alarm publishes again, in case a crash came between a write and its publication. */
const TIDY_AFTER_MS = 2_000;
/** A page of very long redirects ends early, so that it fits in one call. */
const MAX_PAGE_LENGTH = 4_000_000;

/** The list that a request writes to, and its headers for `If-Match`. */
export interface Target {
  id: string;
  headers: Headers;
}

/** Items in JSON, fetched a batch at a time because one call carries at most 32 MiB. */
export interface Batches {
  count: number;
  take(index: number): string | Promise<string>;
}

/**
 * Holds the items of all lists, and serves one call at a time. It is apart from the zone's
 * object so that an import, which takes seconds, holds up no token check and no gateway.
 */
export class Lists extends DurableObject<Env> {
  readonly #store = new ListStore(this.ctx.storage, this.env);
  #queue: Promise<unknown> = Promise.resolve();
  #isOpen = false;

  page(list: NamedList, query: { cursor: number; per_page: number; search: string }) {
    return this.#inTurn(async () => {
      const tag = tagOf(list, this.#store.stateOf(list.id));
      const matches = itemMatcher(list.kind, query.search);
      const items: ListItem[] = [];
      let [last, room] = [query.cursor, MAX_PAGE_LENGTH];
      for await (const rows of this.#store.itemsOf(list.id).pages(last, query.per_page + 1)) {
        for (const { position, key, ...item } of rows) {
          if (!matches(key, item)) continue;
          if (items.length === query.per_page || room < 0) return { tag, items, after: last };
          items.push(item);
          last = position;
          room -= item.value.length;
        }
      }
      return { tag, items };
    });
  }

  item(listId: string, id: string): Promise<ListItem | undefined> {
    return this.#inTurn(async () => this.#store.itemsOf(listId).get(id));
  }

  completionOf(operationId: string): Promise<string | undefined> {
    return this.#inTurn(async () => this.#store.completionOf(operationId));
  }

  async add(target: Target, { count, take }: Batches, replace: boolean) {
    const batches = await Promise.all(Array.from({ length: count }, (_, index) => take(index)));
    return this.#edit(target, (edit) => edit.add(batches, replace));
  }

  remove(target: Target, ids: string[]) {
    return this.#edit(target, (edit) => edit.remove(ids));
  }

  describe(target: Target, description: string): Promise<Outcome<void>> {
    return this.#write(target, async (list) => {
      const now = Math.max(Date.now(), Date.parse(list.modified_on) + 1);
      const changed = { ...list, description, modified_on: new Date(now).toISOString() };
      await updateDocument(this.env, rulebook, (book) => ({
        ...book,
        lists: book.lists.map((each) => (each.id === list.id ? changed : each)),
      }));
    });
  }

  drop(target: Target): Promise<Outcome<void>> {
    return this.#write(target, async ({ id, name }) => {
      await updateDocument(this.env, rulebook, (book) => {
        const [user] = rulesUsing(book, name);
        if (!user) return { ...book, lists: book.lists.filter((list) => list.id !== id) };
        const rule = user.description ? `"${user.description}" (${user.id})` : user.id;
        throw new ApiError(409, `The rule ${rule} uses this list`);
      });
      await this.#tidy();
    });
  }

  /** Packs an index again if KV has lost it, as after this object is restored to an earlier time. */
  repair(index: string): Promise<void> {
    return this.#inTurn(async () => {
      const { lists } = await readDocument(this.env, rulebook);
      const list = lists.find(({ id }) => this.#store.stateOf(id).index === index);
      if (list && !(await readIndex(this.env, index))) {
        await this.#store.change(list, () => {}, { repack: true });
      }
      await this.#publish();
    });
  }

  override alarm(): Promise<void> {
    return this.#inTurn(() => this.#tidy());
  }

  #edit(target: Target, apply: (edit: Edit) => void | Promise<void>) {
    return this.#write(target, async (list) => {
      await this.#store.change(list, apply);
      await this.#publish();
      const tag = tagOf(list, this.#store.stateOf(list.id));
      return { operation_id: this.#store.recordOperation(), tag };
    });
  }

  async #write<T>(target: Target, write: (list: NamedList) => Promise<T>): Promise<Outcome<T>> {
    try {
      const value = await this.#inTurn(async () => {
        const list = findList(await readDocument(this.env, rulebook), target.id);
        requireMatch(target, tagOf(list, this.#store.stateOf(list.id)));
        // The alarm also waits its turn, so it cannot be spent before this write is done.
        if (!(await this.ctx.storage.getAlarm())) {
          await this.ctx.storage.setAlarm(Date.now() + TIDY_AFTER_MS);
        }
        return write(list);
      });
      return { value };
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      return { refusal: { status: error.status, message: error.message } };
    }
  }

  /** Reads wait their turn too, or they would see half of a change. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#queue.then(async () => {
      if (!this.#isOpen) {
        await this.#store.recover();
        await this.#adopt();
        this.#isOpen = true;
      }
      return work();
    });
    this.#queue = done.catch(() => {});
    return done;
  }

  async #tidy(): Promise<void> {
    await this.#publish();
    await this.#store.sweep((await readDocument(this.env, rulebook)).lists);
    await this.#publish();
  }

  async #publish(): Promise<void> {
    const states = this.#store.states();
    const published = await zoneOf(this.env).read(listStates.name);
    if (published?.json === JSON.stringify(states)) return;
    await updateDocument(this.env, listStates, () => states);
  }

  /** Version 1 kept items in the zone's document. The next publication replaces that. */
  async #adopt(): Promise<void> {
    const stored = await zoneOf(this.env).read(listStates.name);
    if (stored?.version !== 1) return;
    const { lists } = await readDocument(this.env, rulebook);
    this.#store.adopt(lists, JSON.parse(stored.json), decodeDocument(listStates, stored));
  }
}
