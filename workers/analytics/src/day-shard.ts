import { DurableObject } from "cloudflare:workers";
import {
  type ColumnBatch,
  DAY,
  type EventQuery,
  type GroupQuery,
  retainedPeriod,
} from "@selvedge/analytics";
import { Shard, type Slice } from "@selvedge/analytics/sqlite";
import { ringBy } from "./alarm.ts";
import type { Env } from "./env.ts";
import { retentionOf } from "./stores.ts";

const COMPACT_AFTER_MS = 30_000;

/** The events of one UTC day. It deletes itself once they are all past retention. */
export class DayShard extends DurableObject<Env> {
  readonly #shard = new Shard(this.ctx.storage);

  async append(batch: ColumnBatch): Promise<number> {
    const stored = this.#shard.append(batch);
    await ringBy(this.ctx.storage, Date.now() + COMPACT_AFTER_MS);
    return stored;
  }

  groups(query: GroupQuery, slice: Slice, maxBytes: number) {
    return this.#shard.groups(query, slice, maxBytes);
  }

  census(query: GroupQuery) {
    return this.#shard.census(query);
  }

  singles(query: GroupQuery, repeated: Int32Array) {
    return this.#shard.singles(query, repeated);
  }

  events(query: EventQuery) {
    return this.#shard.events(query);
  }

  unmoved() {
    return this.#shard.unmoved();
  }

  export(id: string, start: number, end: number) {
    return this.#shard.export(id, start, end);
  }

  markMoved(id: string): void {
    this.#shard.markMoved(id);
  }

  override async alarm(): Promise<void> {
    this.#shard.compact();
    const lifeLeft = this.#shard.latestTime() - retainedPeriod(retentionOf(this.env)).since;
    if (lifeLeft < 0) return this.ctx.storage.deleteAll();
    // At least daily, since retention may be shortened meanwhile.
    await this.ctx.storage.setAlarm(Date.now() + Math.min(lifeLeft + 1, DAY));
  }
}
