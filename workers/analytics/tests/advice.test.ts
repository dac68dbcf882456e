import { type AnalyticsEvent, advise, DAY, HOUR, readSelection } from "@selvedge/analytics";
import { importLogpush } from "@selvedge/analytics/logpush";
import { expect, test } from "vitest";
import { analyticsWith } from "./support/local-store.ts";

type Event = AnalyticsEvent<"http">;
const now = Date.UTC(2026, 5, 15, 12);

const times = (count: number, event: Partial<Event>): Event[] =>
  Array(count).fill({
    time: now - 1,
    host: "h",
    path: "/a",
    method: "GET",
    status: 200,
    contentType: "js",
    bytes: 100,
    ...event,
  });

async function adviceFor(http: Event[], filter?: string[]) {
  return advise(
    await analyticsWith(now, { http }),
    readSelection("http", { since: "-3d", filter }, now),
  );
}

test("a site that caches well gets none", async () => {
  expect(
    await adviceFor([
      ...times(1, { cacheReason: "not in cache", queryNames: "gclid" }),
      ...times(50, { cacheReason: "fresh" }),
    ]),
  ).toEqual([]);
});

test("tracking parameters count only where nothing else could tell the URLs apart", async () => {
  const miss = { cacheReason: "not in cache" };
  const advice = await adviceFor([
    ...times(10, { ...miss, queryNames: "gclid&utm_source" }),
    ...times(10, { ...miss, path: "/search", queryNames: "q&utm_source" }),
    ...times(10, { ...miss, path: "/lookalike", queryNames: "my_game" }),
  ]);
  expect(advice).toMatchObject([
    {
      kind: "tracking_parameters",
      evidence: "10 requests for 1 path missed with nothing in the query but gclid, utm_*.",
      fix: expect.stringContaining("ignored_query_parameters"),
      saves: { requests: 9, bytes: 900 },
      paths: [{ host: "h", path: "/a", requests: 9, bytes: 900 }],
    },
  ]);
});

test("each data centre and each TTL still costs one request, and pages may set cookies", async () => {
  const cookie = { cacheReason: "Set-Cookie" };
  const advice = await adviceFor([
    ...times(5, { ...cookie, colo: "LHR" }),
    ...times(5, { ...cookie, colo: "IAD" }),
    ...times(5, { ...cookie, colo: "IAD", time: now - 2 * DAY }),
    ...times(99, { ...cookie, path: "/login", contentType: "html" }),
  ]);
  expect(advice).toMatchObject([
    { kind: "cookie_on_static_file", saves: { requests: 12, bytes: 1200 } },
  ]);
});

test("a longer TTL is advised only for content that never changed, and saves no bytes", async () => {
  const revalidated = { cacheStatus: "revalidated", cacheReason: "TTL expired", ttl: 5 };
  const advice = await adviceFor(
    [
      ...times(20, revalidated),
      ...times(20, { ...revalidated, path: "/prices" }),
      ...times(1, {
        cacheStatus: "expired",
        cacheReason: "changed",
        path: "/prices",
        time: now - HOUR,
      }),
    ],
    ["cacheStatus=revalidated"],
  );
  expect(advice).toMatchObject([
    {
      kind: "short_ttl",
      evidence: expect.stringContaining("at most 5 s"),
      saves: { requests: 19, bytes: 0 },
      paths: [{ path: "/a" }],
    },
  ]);
});

test("ranks by requests and bytes together", async () => {
  const advice = await adviceFor([
    ...times(3, { cacheReason: "no-store" }),
    ...times(3, { cacheReason: "no validator", bytes: 1e6 }),
    ...times(60, { cacheReason: "no freshness information" }),
    ...times(30, { cacheReason: "new variant" }),
  ]);
  expect(advice.map(({ kind, saves }) => [kind, saves.requests, saves.bytes])).toEqual([
    ["no_validator", 0, 2e6],
    ["no_freshness_information", 59, 5900],
    ["too_many_variants", 27, 2700],
    ["uncacheable_static_file", 2, 200],
  ]);
});

test("shows the five paths that gain most, and counts the others", async () => {
  const [advice] = await adviceFor(
    [2, 3, 4, 5, 6, 7].flatMap((count) =>
      times(count, { cacheReason: "Set-Cookie", path: `/${count}` }),
    ),
  );
  expect(advice.paths.map(({ path }) => path)).toEqual(["/7", "/6", "/5", "/4", "/3"]);
  expect(advice.saves.requests).toBe(21);
});

test("a few bytes do not outrank many requests for being the only bytes saved", async () => {
  const advice = await adviceFor([
    ...times(3, { cacheReason: "no-store" }),
    ...times(60, { cacheReason: "TTL expired" }),
  ]);
  expect(advice.map(({ kind }) => kind)).toEqual(["short_ttl", "uncacheable_static_file"]);
});

test.each([
  ["at the limit", (index) => now - 1 - index * 1000, 100, undefined],
  ["one past it", (index) => now - 1 - index * 1000, 101, 100],
  ["spread over days", (index) => now - 1 - index * 200_000, 1000, 100],
  ["in a burst", (index) => now - (index === 0 ? 11 * HOUR : HOUR) - index, 1000, 100],
  ["in one millisecond", () => now - HOUR, 1000, undefined],
])(
  "replays a bounded number of requests, and scales the saving: %s",
  async (_, timeOf, length, most) => {
    const http = times(length, { cacheReason: "Set-Cookie" }).map((event, index) => ({
      ...event,
      time: timeOf(index),
    }));
    const selection = readSelection("http", { since: "-30d" }, now);
    const [advice] = await advise(await analyticsWith(now, { http }), selection, {
      maxReplayed: 100,
    });
    const replayed = Number(/^[\d,]+/.exec(advice.evidence)[0].replace(",", ""));
    if (most) {
      expect(replayed).toBeGreaterThanOrEqual(most / 2);
      expect(replayed).toBeLessThanOrEqual(most);
      expect(advice.evidence).toContain(`the latest ${replayed} of ${length.toLocaleString("en")}`);
    } else {
      expect(replayed).toBe(length);
      expect(advice.evidence).not.toContain("scaled");
    }
    expect(advice.saves.requests).toBe(Math.round(((replayed - 1) * length) / replayed));
  },
);

test("imported requests get the advice that their fields allow", async () => {
  const lines = (count, CacheCacheStatus, ClientRequestURI, more = {}) =>
    `${JSON.stringify({
      EdgeStartTimestamp: now / 1000 - 1,
      ClientRequestMethod: "GET",
      EdgeResponseStatus: 200,
      EdgeResponseBytes: 100,
      EdgeResponseContentType: "text/css",
      CacheCacheStatus,
      ClientRequestURI,
      ...more,
    })}\n`.repeat(count);
  const file = [
    lines(70, "miss", "/a?utm_source=x"),
    lines(60, "dynamic", "/b"),
    lines(50, "bypass", "/c"),
    lines(40, "bypass", "/d", { ResponseHeaders: { "set-cookie": "a=b" } }),
    lines(30, "bypass", "/e", { ResponseHeaders: { "Cache-Control": "max-age=0, Private" } }),
    lines(20, "revalidated", "/f"),
    lines(9, "revalidated", "/changing"),
    lines(1, "expired", "/changing"),
    lines(9, "dynamic", "/form", { ClientRequestMethod: "POST" }),
  ];
  const analytics = await analyticsWith(now, {});
  await importLogpush(new Blob(file).stream(), {
    ingest: (batch) => analytics.ingest(batch),
    period: { since: 0, until: now },
  });
  const advice = await advise(analytics, readSelection("http", {}, now));
  expect(
    advice.map(({ kind, saves, paths }) => [
      kind,
      saves.requests,
      ...paths.map(({ path }) => path),
    ]),
  ).toEqual([
    ["tracking_parameters", 69, "/a"],
    ["not_eligible", 59, "/b"],
    ["bypassed_static_file", 49, "/c"],
    ["cookie_on_static_file", 39, "/d"],
    ["uncacheable_static_file", 29, "/e"],
    ["short_ttl", 19, "/f"],
  ]);
  expect(advice.at(-1).evidence).not.toContain("TTL");
});

test("ignoring a parameter saves no more than the present TTL allows", async () => {
  const campaign = { cacheReason: "not in cache", queryNames: "utm_source" };
  const everyMinute = (ttl: number) =>
    Array.from({ length: 10 }, (_, n) =>
      times(1, { ...campaign, ttl, time: now - 1 - n * 60_000 }),
    );
  const savedWith = async (ttl: number) =>
    (await adviceFor(everyMinute(ttl).flat()))[0]?.saves.requests ?? 0;
  expect([await savedWith(3600), await savedWith(270), await savedWith(1)]).toEqual([9, 8, 0]);
});
