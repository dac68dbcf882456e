import {
  Analytics,
  type AnalyticsStore,
  anyOf,
  DATASET_NAMES,
  DAY,
  type DatasetName,
  type GroupQuery,
  HOUR,
  MAX_FILTER_TERMS,
  MAX_FILTER_TEXT,
  MAX_FILTER_VALUES,
  markOf,
  oneOf,
  type Row,
} from "@selvedge/analytics";
import { seededRandom } from "@selvedge/testing";
import { beforeAll, describe, expect, test } from "vitest";
import { generator } from "./generate.ts";
import { plainEvents, plainGroups } from "./plain-reader.ts";

const EVENTS: Record<DatasetName, number> = { http: 4000, firewall: 300, speed: 300, vitals: 800 };
const QUERIES_PER_DATASET = 60;

/** What every store must do. Each is held to one plain reader, so their answers are equal. */
export function describeStore(name: string, open: () => AnalyticsStore): void {
  describe(name, () => {
    const now = Date.now();
    const generate = generator(7, now);
    const recorded = new Map<DatasetName, Row[]>();
    let analytics: Analytics;
    let answerBeforeAnyEvent: Row[];

    /** Each test below has a day of its own, before the generated events. */
    const day = (daysAgo: number) => ({
      since: now - daysAgo * DAY,
      until: now - (daysAgo - 1) * DAY,
    });
    const count = (changes: Partial<GroupQuery>) =>
      analytics.groups({
        dataset: "http",
        since: 0,
        until: now,
        by: [],
        metrics: { n: { fn: "count" } },
        orderBy: [],
        limit: 10,
        ...changes,
      });
    const ingest = (id: string, events: Record<string, unknown>[]) =>
      analytics.ingest({ id, dataset: "http", events });

    beforeAll(async () => {
      analytics = new Analytics(open(), { retentionDays: 21, now: () => now });
      answerBeforeAnyEvent = await count({});
      for (const dataset of DATASET_NAMES) {
        const events = Array.from({ length: EVENTS[dataset] }, () => generate.event(dataset));
        recorded.set(dataset, events);
        for (let start = 0, size = 0; start < events.length; start += size) {
          size = 1 + generate.below(generate.below(8) === 0 ? 150 : 40);
          await analytics.ingest({
            id: `${dataset}-${start}`,
            dataset,
            events: events.slice(start, start + size),
          });
        }
      }
    });

    test("has no rows before the first event", () => {
      expect(answerBeforeAnyEvent).toEqual([]);
    });

    test.each(DATASET_NAMES)("groups and lists %s as the plain reader does", async (dataset) => {
      const events = recorded.get(dataset) ?? [];
      let rows = 0;
      for (let round = 0; round < QUERIES_PER_DATASET; round++) {
        const query = generate.groupQuery(dataset);
        const expected = plainGroups(events, query);
        expect(await analytics.groups(query), JSON.stringify(query)).toEqual(expected);
        rows += expected.length;
        if (round % 3 > 0) continue;
        const listing = generate.eventQuery(dataset);
        expect(await analytics.events(listing), JSON.stringify(listing)).toEqual(
          plainEvents(events, listing),
        );
      }
      expect(rows).toBeGreaterThan(QUERIES_PER_DATASET);
    });

    test("counts a batch that arrives twice once, and equal batches with two IDs twice", async () => {
      const events = [{ time: day(6).since }, { time: day(6).until - 1 }];
      expect([
        await ingest("a", events),
        await ingest("a", events),
        await ingest("b", events),
      ]).toEqual([2, 0, 2]);
      expect(await count(day(6))).toEqual([{ n: 4 }]);
    });

    test("estimates unique visitors: none, a few exactly, and many within 5%", async () => {
      const random = seededRandom(3);
      const visitors = { "/0": 0, "/1": 1, "/12": 12, "/1000": 1000, "/12000": 12_000 };
      for (const [path, length] of Object.entries(visitors)) {
        const marks = Array.from({ length }, () => markOf(random() * 2 ** 32));
        const events = [undefined, ...marks, ...marks.slice(0, 500)].map((visitorMark, index) => ({
          time: day(10).since + (index % 2) * (DAY - 1),
          path,
          visitorMark,
        }));
        await ingest(path, events);
      }
      const rows = await count({
        ...day(10),
        by: ["path"],
        metrics: { n: { fn: "uniques", field: "visitorMark" } },
        orderBy: [{ key: "n", descending: false }],
      });
      expect(rows.map(({ path }) => path)).toEqual(Object.keys(visitors));
      for (const { path, n } of rows) {
        const truth = visitors[path];
        expect(Math.abs(n - truth), path).toBeLessThanOrEqual(truth * 0.05);
      }
    });

    test("includes the start of a period and excludes its end", async () => {
      const time = day(7).since + 5000;
      await ingest("edge", [{ time }]);
      expect(await count({ since: time, until: time + 1 })).toEqual([{ n: 1 }]);
      expect(await count({ since: time - 1, until: time })).toEqual([]);
    });

    test("takes nothing from before retention or the far future", async () => {
      const times = [now - 21 * DAY - 1, now - 21 * DAY, now + HOUR - 1, now + HOUR, Number.NaN];
      expect(
        await ingest(
          "old",
          times.map((time) => ({ time })),
        ),
      ).toBe(2);
    });

    test("keeps an event whose values are too long or of the wrong type", async () => {
      const event = {
        time: day(8).since,
        path: `/${"x".repeat(1022)}😀`,
        host: "a\0b",
        status: "200",
        bytes: -1,
        method: 5,
      };
      await ingest("odd", [event]);
      expect(
        await analytics.events({ dataset: "http", ...day(8), orderBy: [], limit: 5 }),
      ).toMatchObject([
        {
          path: `/${"x".repeat(1022)}\uFFFD`,
          host: "a\uFFFDb",
          status: 0,
          bytes: null,
          method: "",
        },
      ]);
    });

    test.each([
      ["path", 1024],
      ["userAgent", 256],
      ["queryNames", 256],
      ["host", 255],
    ])("keeps a %s of %i characters, and cuts a longer one", async (field, limit) => {
      const text = "x".repeat(limit);
      await ingest(
        field,
        [text, `${text}y`].map((value) => ({ time: day(11).since, [field]: value })),
      );
      expect(await count({ ...day(11), filter: oneOf(field, [text]) })).toEqual([{ n: 2 }]);
    });

    test("holds batches and dictionaries larger than a SQLite row", async () => {
      const pathOf = (index: number) => `/${index}${"語".repeat(1000)}`;
      const events = Array.from({ length: 2000 }, (_, index) => ({
        time: day(9).since,
        path: pathOf(index % 1999),
      }));
      await ingest("wide", events);
      const top = await count({
        ...day(9),
        by: ["path"],
        orderBy: [{ key: "n", descending: true }],
        limit: 1,
      });
      expect(top).toEqual([{ path: pathOf(0), n: 2 }]);
    });

    test.each([
      [
        "conditions",
        MAX_FILTER_TERMS,
        (size: number) => anyOf(...Array(size).fill(oneOf("path", ["/none"]))),
      ],
      ["values", MAX_FILTER_VALUES, (size: number) => oneOf("path", Array(size).fill("/none"))],
      ["characters", MAX_FILTER_TEXT, (size: number) => oneOf("path", ["語".repeat(size)])],
    ])(
      "takes a filter at the limit of %s, and refuses one past it",
      async (unit, limit, filterOf) => {
        expect(await count({ filter: filterOf(limit) })).toEqual([]);
        await expect(count({ filter: filterOf(limit + 1) })).rejects.toThrow(
          `${limit + 1} ${unit}`,
        );
      },
    );
  });
}
