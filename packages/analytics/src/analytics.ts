import { checkEventQuery, checkGroupQuery, scaleOf } from "./check-query.ts";
import { datasets } from "./datasets/index.ts";
import type { AnalyticsReader, EventQuery, GroupQuery, Row, Selection } from "./query.ts";
import type { EventBatch } from "./recorder.ts";
import type { AnalyticsStore } from "./store.ts";
import { DAY, HOUR } from "./time.ts";
import { toColumns } from "./to-columns.ts";

/** How far ahead of this clock an event's time may be. */
export const MAX_CLOCK_SKEW_MS = HOUR;

export interface Retention {
  retentionDays: number;
  now: () => number;
}

/** The times that an event may have to be stored, and to be seen by a query. */
export function retainedPeriod({ retentionDays, now }: Retention): {
  since: number;
  until: number;
} {
  const time = now();
  return { since: time - retentionDays * DAY, until: time + MAX_CLOCK_SKEW_MS };
}

function unscale(rows: Row[], scales: [name: string, scale: number][]): Row[] {
  for (const [name, scale] of scales.filter(([, scale]) => scale !== 1)) {
    for (const row of rows) {
      const value = row[name];
      if (typeof value === "number") row[name] = value / scale;
    }
  }
  return rows;
}

/** Does for every store what is the same for all: checks, units and retention. */
export class Analytics implements AnalyticsReader {
  readonly #store: AnalyticsStore;
  readonly #retention: Retention;

  constructor(store: AnalyticsStore, retention: Retention) {
    this.#store = store;
    this.#retention = retention;
  }

  /** Resolves to how many events were stored: those within retention and not seen before. */
  async ingest(batch: EventBatch): Promise<number> {
    const { since, until } = retainedPeriod(this.#retention);
    const events = batch.events.filter(
      ({ time }) => typeof time === "number" && time >= since && time < until,
    );
    return events.length === 0 ? 0 : this.#store.append(toColumns({ ...batch, events }));
  }

  async groups(asked: GroupQuery): Promise<Row[]> {
    const query = this.#retained(checkGroupQuery(asked));
    if (query.since >= query.until) return [];
    return unscale(
      await this.#store.groups(query),
      Object.entries(query.metrics).map(([name, metric]) => [
        name,
        metric.fn === "count" || metric.fn === "share"
          ? 1
          : scaleOf(datasets[query.dataset], metric.field),
      ]),
    );
  }

  async events(asked: EventQuery): Promise<Row[]> {
    const query = this.#retained(checkEventQuery(asked));
    if (query.since >= query.until) return [];
    const dataset = datasets[query.dataset];
    return unscale(
      await this.#store.events(query),
      Object.keys(dataset.fields).map((name) => [name, scaleOf(dataset, name)]),
    );
  }

  #retained<Q extends Selection>(query: Q): Q {
    const { since, until } = retainedPeriod(this.#retention);
    return { ...query, since: Math.max(query.since, since), until: Math.min(query.until, until) };
  }
}
