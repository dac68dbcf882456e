import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { DAY, HOUR } from "@selvedge/analytics";
import { runCli, startSelvedge, type TestSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { logpushLines } from "./support/logpush.ts";

const now = Date.now();
const iso = (time: number) => new Date(time).toISOString();
let selvedge: TestSelvedge;

const get = (path: string) => selvedge.api("GET", `Z/analytics/${path}`);
const rows = async (parameters: string) =>
  (await get(`http?since=-3d&filter=host=shop.example&${parameters}`)).result.rows;
const upload = (body: string | Uint8Array) => selvedge.api("POST", "Z/analytics/import", body);

beforeAll(async () => {
  selvedge = await startSelvedge({ processes: ["analytics", "mcp", "sandbox"] });
  await upload(gzipSync(logpushLines(1000, now).join("\n")));
});
afterAll(() => selvedge.stop());

describe("REST", () => {
  test("gives totals, top values and filters", async () => {
    expect(await rows("metrics=requests,bytes,edgeRequests,originRequests")).toEqual([
      { requests: 1000, bytes: 550_000, edgeRequests: 400, originRequests: 600 },
    ]);
    expect(await rows("by=country,colo")).toEqual([
      { country: "US", colo: "IAD", requests: 750 },
      { country: "GB", colo: "LHR", requests: 250 },
    ]);
    expect(
      await rows("filter=cacheStatus=miss&filter=cacheStatus=dynamic&filter=status<400"),
    ).toEqual([{ requests: 300 }]);
    expect(await rows("filter=cacheStatus=HIT&filter=method=get")).toEqual([{ requests: 400 }]);
    expect(await rows("filter=path!~assets&by=contentType")).toEqual([
      { contentType: "html", requests: 500 },
    ]);
    expect(await rows("filter=path~%25&metrics=requests,originMsP50")).toEqual([
      { requests: 0, originMsP50: null },
    ]);
  });

  test("a time series has every step, the empty ones too", async () => {
    const { result } = await get(
      `http?since=${iso(now - 3 * DAY)}&until=${iso(now)}&interval=auto&filter=host=shop.example`,
    );
    const counts: number[] = result.rows.map((row: { requests: number }) => row.requests);
    expect(result.interval).toBe(3600);
    expect(Date.parse(result.rows[1].time) - Date.parse(result.rows[0].time)).toBe(HOUR);
    expect([counts[0], counts.reduce((a, b) => a + b)]).toEqual([0, 1000]);
  });

  test("CSV quotes a visitor's text, and keeps a spreadsheet from running it", async () => {
    await upload(
      JSON.stringify({
        EdgeStartTimestamp: iso(now),
        ClientRequestHost: "csv",
        ClientRequestUserAgent: '=SUM(1,"2")',
      }),
    );
    const { body, headers } = await get("http?by=userAgent&filter=host=csv&format=csv");
    expect(headers.get("content-type")).toBe("text/csv; charset=utf-8");
    expect(body).toBe(`userAgent,requests\r\n"'=SUM(1,""2"")",1\r\n`);
  });

  test.each([
    ["by=colour", 'Cannot group by "colour"'],
    ["by=bytes", 'Cannot group by "bytes"'],
    ["metrics=constructor", 'no metric "constructor"'],
    ["filter=toString=1", 'no field "toString"'],
    ["filter=status=ok", "status takes a number"],
    ["filter=miss", "Cannot read the filter"],
    ["since=2026-01-31T09:00:00", "with its zone"],
    ["since=2026-02-30", "Cannot read since"],
    ["since=-1h&until=-2h", "earlier than until"],
    ["interval=0m", "Cannot read interval"],
    ["interval=1s&since=2026-01-01&until=2026-01-01T02:46:41Z", "10001 steps"],
    ["sort=path", 'Cannot sort by "path"'],
    ["limit=10001", "limit"],
    ["cacheStatus=miss", "cacheStatus"],
  ])("refuses %s and says why", async (parameters, message) => {
    const { status, body } = await get(`http?${parameters}`);
    expect([status, body.errors[0].message]).toEqual([400, expect.stringContaining(message)]);
  });

  test("a series at the limit is answered", async () => {
    expect(
      (await get("http?interval=1s&since=2026-01-01&until=2026-01-01T02:46:40Z")).result.rows,
    ).toHaveLength(10_000);
  });

  test("a token that only reads cannot import", async () => {
    const token = await selvedge.createToken("analytics:read");
    expect((await selvedge.api("GET", "Z/analytics/advice", undefined, { token })).status).toBe(
      200,
    );
    expect((await selvedge.api("POST", "Z/analytics/import", "{}", { token })).status).toBe(403);
  });
});

test("GraphQL answers without an envelope, over the same events", async () => {
  const query = `query ($zoneTag: string, $filter: filter) { viewer { zones(filter: {zoneTag: $zoneTag}) {
    httpRequestsAdaptiveGroups(filter: $filter, limit: 1, orderBy: [count_DESC]) { count dimensions { cacheStatus } } } } }`;
  const variables = { zoneTag: selvedge.zoneId, filter: { clientRequestHTTPHost: "shop.example" } };
  expect((await selvedge.api("POST", "/graphql", { query, variables })).body).toEqual({
    data: {
      viewer: {
        zones: [
          { httpRequestsAdaptiveGroups: [{ count: 400, dimensions: { cacheStatus: "hit" } }] },
        ],
      },
    },
    errors: null,
  });
});

describe("import", () => {
  test("the command reports bad lines by number, and a second run stores nothing", async () => {
    const file = join(selvedge.dataFolder, "log.ndjson.gz");
    writeFileSync(file, gzipSync(logpushLines(3, now, "cli").toSpliced(1, 0, "oops").join("\n")));
    const run = () =>
      runCli(["analytics", "import", file, "--url", selvedge.url, "--data", selvedge.dataFolder]);
    expect(await run()).toMatchObject({
      code: 1,
      stdout: `${file}: 3 imported, 0 already there, 1 rejected\n`,
      stderr: expect.stringContaining(`${file}:2: Not valid JSON`),
    });
    expect((await run()).stdout).toContain("0 imported, 3 already there");
  });

  test("a file with no good line, or with damaged gzip, is an error", async () => {
    const replies = [
      await upload(""),
      await upload("a,b\n1,2"),
      await upload(gzipSync(logpushLines(50, now).join("\n")).subarray(0, 200)),
    ];
    expect(replies.map(({ status, body }) => [status, body.errors[0].message])).toEqual([
      [400, expect.stringContaining("file is empty")],
      [400, expect.stringContaining("Line 1: Not valid JSON")],
      [400, expect.stringContaining("gzip data is damaged")],
    ]);
  });
});

test("an agent finds the top uncached paths with one search and one execute", async () => {
  const client = new Client({ name: "agent", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${selvedge.token}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL("/mcp", selvedge.url), { requestInit }),
  );
  async function call(name: string, code: string) {
    const [block] = (await client.callTool({ name, arguments: { code } })).content;
    return JSON.parse(block?.type === "text" ? block.text : "");
  }

  const found = await call(
    "search",
    `async () => {
      const [{ method, path }] = await spec.search("top uncached paths");
      return { path, usage: await spec.describe(method, path) };
    }`,
  );
  // The second call uses nothing but what the first returned.
  const example = /Top uncached paths: (\S+)/.exec(found.usage)?.[1];
  const top = await call(
    "execute",
    `async () => {
      const path = ${JSON.stringify(found.path)}.replace("{zone_id}", zoneId);
      const query = ${JSON.stringify({ ...Object.fromEntries(new URLSearchParams(example)), since: "-3d" })};
      return (await api.request({ method: "GET", path, query })).result.rows[0];
    }`,
  );
  expect(top).toMatchObject({ path: "/", originRequests: 300, originBytes: 20_000 });
  await client.close();
});
