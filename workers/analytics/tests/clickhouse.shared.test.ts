import { DAY, type GroupQuery, HOUR, oneOf } from "@selvedge/analytics";
import { ClickHouse, Outbox } from "@selvedge/analytics/clickhouse";
import { runCli, startSelvedge, type TestSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startClickHouse, type TestClickHouse } from "./support/clickhouse-server.ts";
import { logpushLines } from "./support/logpush.ts";
import { sqliteStorage } from "./support/sqlite-storage.ts";
import { describeStore } from "./support/store-suite.ts";

let server: TestClickHouse;
const client = (retentionDays = 21) => new ClickHouse({ ...server.options, retentionDays });

beforeAll(async () => {
  server = await startClickHouse();
});
afterAll(() => server.stop());

describeStore("the ClickHouse store", () => {
  const outbox = new Outbox(sqliteStorage());
  const delivered = async () => {
    while (await outbox.sendNext(client()));
    return client();
  };
  return {
    append: async (batch) => outbox.append(batch),
    groups: async (query) => (await delivered()).groups(query),
    events: async (query) => (await delivered()).events(query),
  };
});

describe("the schema", () => {
  test("answers the dashboard from a rollup, with values only in parameters", async () => {
    const query: GroupQuery = {
      dataset: "http",
      since: Date.now() - DAY,
      until: Date.now(),
      filter: oneOf("host", ["it's"]),
      by: ["path"],
      interval: HOUR,
      metrics: { n: { fn: "count" } },
      orderBy: [],
      limit: 5,
    };
    expect(await client().groups(query)).toHaveLength(5);
    expect(server.state.statements.at(-1)).toContain("http_path_v1");
    expect(server.state.statements.at(-1)).not.toMatch(/it\W+s/);
  });

  test("deletes events and rollups once they are past a shortened retention", async () => {
    const { database } = server.options;
    const oldRows = (table: string) =>
      server.run(`SELECT count() FROM ${database}.${table} WHERE time < ${Date.now() - 5 * DAY}`);
    expect(await oldRows("http_v1")).not.toBe("0");
    await client(3).prepare();
    for (const table of ["http_v1", "http_path_v1"])
      await expect.poll(() => oldRows(table)).toBe("0");
  });
});

describe("in the running product", () => {
  const REPORTS = [
    "http?metrics=requests,bytes,edgeRequests,originBytes,originMsAvg,originMsP95",
    "http?interval=1h&metrics=edgeRequests,originRequests",
    "http?by=path,cacheStatus&filter=path~/assets&filter=status<400&limit=20",
    "http/events?limit=20",
    "advice?",
  ];
  const now = Date.now();
  const period = `&since=${new Date(now - 3 * DAY).toISOString()}&until=${new Date(now).toISOString()}`;
  let selvedge: TestSelvedge;
  let config: Record<string, unknown>;

  const get = async (path: string) => (await selvedge.api("GET", `Z/analytics/${path}`)).result;
  const reports = () => Promise.all(REPORTS.map((path) => get(path + period)));
  const move = () =>
    runCli(["analytics", "move", "--url", selvedge.url, "--data", selvedge.dataFolder]);
  /** From the events, and from a rollup. */
  const counts = (path: string) =>
    Promise.all(
      ["&by=scheme", "&until=2100-01-01"].map(
        async (variant) =>
          (await get(`http?since=-1d&filter=path=${path}${variant}`))?.rows[0]?.requests,
      ),
    );
  async function visit(path: string, times: number): Promise<void> {
    for (let i = 0; i < times; i++)
      expect(await (await fetch(selvedge.url + path)).text()).toBe("origin");
  }

  beforeAll(async () => {
    const { password, ...connection } = server.options;
    await server.run(`DROP DATABASE ${connection.database} SYNC`);
    config = {
      analytics: { clickhouse: { ...connection, password_env: "CH_PASSWORD", outboxes: 2 } },
    };
    selvedge = await startSelvedge({ processes: ["analytics"], env: { CH_PASSWORD: password } });
  });
  afterAll(() => selvedge.stop());

  test("the move command carries events over, after which every report is the same", async () => {
    await selvedge.api("POST", "Z/analytics/import", logpushLines(12_000, now).join("\n"));
    const before = await reports();
    expect(before[0].rows[0].requests).toBe(12_000);
    expect(await move()).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("[analytics.clickhouse]"),
    });

    await selvedge.restart({ config });
    expect((await reports())[0].rows[0].requests).toBe(0);
    expect(await move()).toMatchObject({ code: 0, stdout: "Moved 12000 events to ClickHouse\n" });
    expect((await move()).stdout).toBe("Moved 0 events to ClickHouse\n");
    await expect.poll(reports).toEqual(before);
  });

  test("an insert whose reply is lost is repeated, and counts once", async () => {
    server.state.fault = "lose-insert-replies";
    await visit("/lost-reply", 10);
    await expect.poll(() => server.state.lostReplies).toBeGreaterThan(1);
    server.state.fault = "none";
    await expect.poll(async () => (await get("store")).buffered, { timeout: 60_000 }).toBe(0);
    await expect.poll(() => counts("/lost-reply")).toEqual([10, 10]);
  });

  test("through an outage and a crash, the site is served and no event is lost", async () => {
    server.state.fault = "down";
    await visit("/outage", 25);
    await expect
      .poll(() => get("store"))
      .toMatchObject({ store: "clickhouse", buffered: 25, last_error: expect.any(String) });
    const refused = await selvedge.api("GET", "Z/analytics/http");
    expect(refused.status).toBe(503);
    expect(refused.body.errors[0].message).toContain("ClickHouse");

    await selvedge.restart({ crash: true, config });
    server.state.fault = "none";
    await expect.poll(() => counts("/outage"), { timeout: 60_000 }).toEqual([25, 25]);
    await expect.poll(() => get("store")).toMatchObject({ buffered: 0, last_error: null });
    expect(selvedge.logs.join()).not.toContain(server.options.password);
  });
});
