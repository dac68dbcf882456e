// Runs in workerd: the real analytics Worker, beside a table with one row for each event.
import { DurableObject } from "cloudflare:workers";
import {
  type AnalyticsReader,
  advise,
  datasets,
  type EventBatch,
  type GroupParams,
  MAX_BATCH_EVENTS,
  type Row,
  readSelection,
  reportGroups,
} from "@selvedge/analytics";
import type { AnalyticsService, Answer } from "@selvedge/contract/analytics";
import { seededRandom } from "../../packages/testing/src/random.ts";
import { DayShard } from "../../workers/analytics/src/index.ts";
import { traffic } from "./traffic.ts";

export {
  ClickHouseOutbox,
  default as Analytics,
  VisitorKey,
} from "../../workers/analytics/src/index.ts";

/** Lets the benchmark do now, and pay for, what the alarm would do later. */
export class BenchShard extends DayShard {
  async settle(): Promise<number> {
    await this.alarm();
    return this.ctx.storage.sql.databaseSize;
  }
}

const COLUMNS = ["time", ...Object.keys(datasets.http.fields)];
const INSERT = `INSERT INTO events VALUES (${COLUMNS.map(() => "?").join()})`;

/** The peer. It has no index, checks nothing and remembers no batch, so it inserts at its fastest. */
export class RawRows extends DurableObject {
  insert({ events }: EventBatch): void {
    const { sql } = this.ctx.storage;
    sql.exec(`CREATE TABLE IF NOT EXISTS events (${COLUMNS.join()})`);
    this.ctx.storage.transactionSync(() => {
      for (const event of events) sql.exec(INSERT, ...COLUMNS.map((name) => event[name] ?? null));
    });
  }

  select(query: string) {
    return this.ctx.storage.sql.exec(query).toArray();
  }

  size(): number {
    return this.ctx.storage.sql.databaseSize;
  }
}

const nextEvent = traffic(seededRandom(1));
let batches: EventBatch[] = [];

interface Generation {
  since: number;
  step: number;
  count: number;
  /** Gives each request a path of its own, as a crawler would. */
  distinct?: boolean;
}

interface Env {
  ANALYTICS: AnalyticsService;
  DAYS: DurableObjectNamespace<BenchShard>;
  RAW: DurableObjectNamespace<RawRows>;
}

async function rowsOf(pending: Promise<Answer<Row[]>>): Promise<Row[]> {
  const answer = await pending;
  if ("value" in answer) return answer.value;
  throw new Error(JSON.stringify(answer));
}

function actionsOf({ ANALYTICS, DAYS, RAW }: Env) {
  const raw = RAW.getByName("raw");
  const reader: AnalyticsReader = {
    groups: (query) => rowsOf(ANALYTICS.groups(query)),
    events: (query) => rowsOf(ANALYTICS.events(query)),
  };
  return {
    generate({ since, step, count, distinct }: Generation) {
      const events = Array.from({ length: count }, (_, index) => {
        const event = nextEvent(Math.floor(since + index * step));
        return distinct ? { ...event, path: `${event.path}/${event.time}` } : event;
      });
      batches = [];
      while (events.length > 0)
        batches.push({
          id: crypto.randomUUID(),
          dataset: "http",
          events: events.splice(0, MAX_BATCH_EVENTS),
        });
    },
    /** Left in the heap, the generated events would be charged to every later collection. */
    discard() {
      batches = [];
    },
    async ingest() {
      for (const batch of batches) await ANALYTICS.ingest(batch);
    },
    async deliver() {
      while ((await ANALYTICS.status()).buffered > 0) await scheduler.wait(250);
    },
    settle: ({ date }: { date: string }) => DAYS.getByName(date).settle(),
    report: async (params: GroupParams) =>
      (await reportGroups(reader, readSelection("http", params, Date.now()), params)).rows,
    advise: (params: GroupParams) => advise(reader, readSelection("http", params, Date.now())),
    async rawInsert() {
      for (const batch of batches) await raw.insert(batch);
    },
    rawSelect: ({ sql }: { sql: string }) => raw.select(sql),
    rawSize: () => raw.size(),
  };
}

export default {
  async fetch(request: Request, env: Env): Promise<Response> {
    const action = Reflect.get(actionsOf(env), new URL(request.url).pathname.slice(1));
    return Response.json((await action(await request.json())) ?? null);
  },
};
