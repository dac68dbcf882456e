import { MINUTE, markOf } from "@selvedge/analytics";
import { answerGraphql } from "@selvedge/analytics/graphql";
import { expect, test } from "vitest";
import { analyticsWith } from "./support/local-store.ts";

const at = (clock: string) => Date.parse(`2026-06-15T${clock}Z`);
const page = {
  host: "a.example",
  path: "/",
  contentType: "html",
  status: 200,
  scheme: "https",
  browser: "Firefox",
  visits: 1,
  visitorMark: markOf(1e9),
};
const script = {
  host: "a.example",
  path: "/app.js",
  contentType: "js",
  status: 200,
  scheme: "http",
};

const reader = await analyticsWith(at("12:00:00"), {
  http: [
    {
      ...page,
      time: at("10:00:00.500"),
      cacheStatus: "miss",
      country: "GB",
      colo: "LHR",
      bytes: 100,
      originMs: 40,
      ttfbMs: 45,
    },
    { ...page, time: at("10:59:59"), cacheStatus: "hit", country: "US", colo: "IAD", bytes: 100 },
    {
      ...script,
      time: at("11:00:00"),
      cacheStatus: "revalidated",
      country: "US",
      colo: "IAD",
      bytes: 900,
      originMs: 20,
      ttfbMs: 21,
      visitorMark: markOf(2e9),
    },
    {
      ...script,
      time: at("11:30:00"),
      cacheStatus: "none",
      country: "FR",
      status: 403,
      securityAction: "block",
      bytes: 7,
    },
  ],
  firewall: [
    {
      time: at("11:30:00"),
      action: "block",
      source: "firewallCustom",
      asn: 64500,
      country: "FR",
      path: "/app.js",
    },
    { time: at("11:31:00"), action: "log", source: "ratelimit", country: "DE" },
    { time: at("11:31:00.900"), action: "log", source: "ratelimit", country: "AT" },
  ],
});

const ask = (query: string, variables?: Record<string, unknown>, source = reader) =>
  answerGraphql(
    { query, variables },
    { id: "z1", accountId: "a1", retentionDays: 21, reader: source },
  );
const inZone = (fields: string, head = "") =>
  `${head} { viewer { zones(filter: {zoneTag: "z1"}) { ${fields} } } }`;

async function zone(
  fields: string,
  variables?: Record<string, unknown>,
  head = "",
  source = reader,
) {
  const { data, errors } = JSON.parse(
    JSON.stringify(await ask(inZone(fields, head), variables, source)),
  );
  expect(errors).toBeNull();
  return data.viewer.zones[0];
}

test("groups by the selected dimensions, through aliases, fragments and directives", async () => {
  const { top } =
    await zone(`top: httpRequestsAdaptiveGroups(limit: 2, orderBy: [sum_edgeResponseBytes_DESC], filter: {requestSource: "eyeball"}) {
    count avg { sampleInterval originResponseDurationMs } sum { visits } ratio { status4xx } quantiles { originResponseDurationMsP50 }
    dimensions { ... { metric: clientRequestPath } coloCode @skip(if: true) } }`);
  expect(top).toEqual([
    {
      count: 2,
      avg: { sampleInterval: 1, originResponseDurationMs: 20 },
      sum: { visits: 0 },
      ratio: { status4xx: 0.5 },
      quantiles: { originResponseDurationMsP50: 20 },
      dimensions: { metric: "/app.js" },
    },
    {
      count: 2,
      avg: { sampleInterval: 1, originResponseDurationMs: 40 },
      sum: { visits: 2 },
      ratio: { status4xx: 0 },
      quantiles: { originResponseDurationMsP50: 40 },
      dimensions: { metric: "/" },
    },
  ]);
});

test.each([
  ['datetime: "2026-06-15T10:00:00Z"', 1],
  ['datetime_gt: "2026-06-15T10:00:00Z"', 3],
  ['datetime_leq: "2026-06-15T10:00:00Z"', 1],
  ['datetime_geq: "2026-06-15T12:00:00+02:00", datetime_lt: "2026-06-15T11:00:00Z"', 2],
  ['datetimeHour_leq: "2026-06-15T10:00:00Z"', 2],
  ['datetimeHour_geq: "2026-06-15T10:00:01Z"', 2],
  ['date_in: ["2026-06-14", "2026-06-15"]', 4],
  ['date_neq: "2026-06-15"', 0],
  ['OR: [{clientCountryName: "GB"}, {AND: [{cacheStatus_notin: ["hit"]}, {coloCode: "IAD"}]}]', 2],
  ['clientRequestPath_like: "%.js", edgeResponseStatus_lt: 400', 1],
  ['clientRequestPath_notlike: "%.js", cacheStatus: null, OR: []', 2],
  ['requestSource_neq: "eyeball"', 0],
])("the filter %s selects %i", async (filter, count) => {
  const { rows } = await zone(
    `rows: httpRequestsAdaptiveGroups(limit: 1, filter: {${filter}}) { count }`,
  );
  expect(rows).toEqual(count ? [{ count }] : []);
});

test.each([
  [
    "Cloudflare's types",
    "query Q($filter: ZoneHttpRequestsAdaptiveGroupsFilter_InputObject, $limit: uint64!)",
  ],
  [
    "types that do not exist, or the standard ones",
    "query Q($filter: filter, $limit: Int, $unused: String)",
  ],
  ["no declarations", ""],
])("takes variables with %s", async (_, head) => {
  const fields =
    "a: httpRequestsAdaptiveGroups(filter: $filter, limit: $limit) { count } b: firewallEventsAdaptiveGroups(filter: $filter, limit: $limit) { count }";
  expect(await zone(fields, { filter: { clientCountryName: "FR" }, limit: 5 }, head)).toEqual({
    a: [{ count: 1 }],
    b: [{ count: 1 }],
  });
});

test("the period nodes have Cloudflare's sums and maps", async () => {
  const result = await zone(`
    hours: httpRequests1hGroups(limit: 9, orderBy: [datetime_DESC]) {
      dimensions { datetime date }
      sum { requests cachedRequests cachedBytes encryptedRequests pageViews threats
        countryMap { clientCountryName requests threats } browserMap { uaBrowserFamily pageViews } } }
    days: httpRequests1dGroups(limit: 9, filter: {date: "2026-06-15"}) {
      uniq { uniques } sum { bytes responseStatusMap { edgeResponseStatus requests } ipClassMap { ipType requests } } }`);
  expect(result.hours).toEqual([
    {
      dimensions: { datetime: "2026-06-15T11:00:00Z", date: "2026-06-15" },
      sum: {
        requests: 2,
        cachedRequests: 0,
        cachedBytes: 900,
        encryptedRequests: 0,
        pageViews: 0,
        threats: 1,
        browserMap: [],
        countryMap: [
          { clientCountryName: "FR", requests: 1, threats: 1 },
          { clientCountryName: "US", requests: 1, threats: 0 },
        ],
      },
    },
    expect.objectContaining({
      sum: expect.objectContaining({
        cachedRequests: 1,
        encryptedRequests: 2,
        browserMap: [{ uaBrowserFamily: "Firefox", pageViews: 2 }],
      }),
    }),
  ]);
  expect(result.days).toEqual([
    {
      uniq: { uniques: 2 },
      sum: {
        bytes: 1107,
        ipClassMap: [{ ipType: "unknown", requests: 4 }],
        responseStatusMap: [
          { edgeResponseStatus: 200, requests: 3 },
          { edgeResponseStatus: 403, requests: 1 },
        ],
      },
    },
  ]);
});

test("maps stay whole past the store's page size, and an answer's size is bounded", async () => {
  const http = Array.from({ length: 12_000 }, (_, index) => ({
    time: at("12:00:00") - Math.floor(index / 3) * MINUTE,
    country: `C${index % 3}`,
  }));
  const busy = await analyticsWith(at("12:00:00"), { http });
  const { rows } = await zone(
    "rows: httpRequests1mGroups(limit: 10000) { dimensions { datetime } sum { countryMap { requests } } }",
    {},
    "",
    busy,
  );
  expect(rows.map((row: { sum: { countryMap: [] } }) => row.sum.countryMap.length)).toEqual(
    Array(4000).fill(3),
  );

  const wide = (aliases: number) =>
    inZone(
      `httpRequestsAdaptiveGroups(limit: 10000) { dimensions { datetime clientCountryName } ${Array.from({ length: aliases }, (_, i) => `c${i}: count`).join(" ")} }`,
    );
  expect((await ask(wide(97), {}, busy)).errors).toBeNull();
  expect((await ask(wide(98), {}, busy)).errors?.[0]?.message).toContain(
    "more than 1000000 values",
  );
});

test("lists firewall events, with nothing for what is not stored", async () => {
  const { events } =
    await zone(`events: firewallEventsAdaptive(limit: 9, orderBy: [datetime_ASC], filter: {clientAsn: "64500"}) {
    action clientAsn clientIP clientRequestPath clientRequestQuery datetime source }`);
  expect(events).toEqual([
    {
      action: "block",
      clientAsn: "64500",
      clientIP: "",
      clientRequestPath: "/app.js",
      clientRequestQuery: "",
      datetime: "2026-06-15T11:30:00Z",
      source: "firewallCustom",
    },
  ]);
});

test("sorts by a time as it is shown, so that the next key orders each second", async () => {
  const { events } = await zone(
    'events: firewallEventsAdaptive(orderBy: ["datetime_ASC", clientCountryName_ASC]) { clientCountryName }',
  );
  expect(events.map((event) => event.clientCountryName)).toEqual(["FR", "AT", "DE"]);
});

test("lists requests, and has their time to first byte", async () => {
  const result = await zone(`
    slow: httpRequestsAdaptive(filter: {edgeTimeToFirstByteMs_gt: 30}) { cacheStatus edgeTimeToFirstByteMs }
    hits: httpRequestsAdaptive(filter: {cacheStatus: "hit"}) { datetime originResponseDurationMs }
    all: httpRequestsAdaptiveGroups { avg { edgeTimeToFirstByteMs } quantiles { edgeTimeToFirstByteMsP95 } }`);
  expect(result).toEqual({
    slow: [{ cacheStatus: "miss", edgeTimeToFirstByteMs: 45 }],
    hits: [{ datetime: "2026-06-15T10:59:59Z", originResponseDurationMs: 0 }],
    all: [{ avg: { edgeTimeToFirstByteMs: 33 }, quantiles: { edgeTimeToFirstByteMsP95: 45 } }],
  });
});

test("the account has the zone's nodes", async () => {
  const answer = await ask(`{ viewer { accounts(filter: {accountTag: "a1"}) {
    overview: httpRequestsOverviewAdaptiveGroups { sum { requests cachedRequests visits } dimensions { zoneTag } }
    colos: httpRequests1mByColoGroups(limit: 1, orderBy: [sum_requests_DESC]) { sum { bytes } dimensions { coloCode } }
    others: httpRequests1dGroups(filter: {zoneTag_neq: "z1"}) { sum { bytes } } } } }`);
  expect(answer.data.viewer.accounts).toEqual([
    {
      overview: [
        { sum: { requests: 4, cachedRequests: 1, visits: 2 }, dimensions: { zoneTag: "z1" } },
      ],
      colos: [{ sum: { bytes: 1000 }, dimensions: { coloCode: "IAD" } }],
      others: [],
    },
  ]);
});

test("a confidence interval closes on the exact value", async () => {
  const { rows } = await zone(
    "rows: httpRequestsAdaptiveGroups { confidence(level: 0.95) { level sum { edgeResponseBytes { lower upper sampleSize } } } }",
  );
  expect(rows).toEqual([
    {
      confidence: {
        level: 0.95,
        sum: { edgeResponseBytes: { lower: 1107, upper: 1107, sampleSize: 4 } },
      },
    },
  ]);
});

test("describes itself by introspection and by the settings node", async () => {
  const { data } = await ask(
    '{ __type(name: "ZoneHttpRequestsAdaptiveGroupsFilter_InputObject") { inputFields { name } } }',
  );
  expect(JSON.stringify(data)).toContain('"cacheStatus_notin"');
  expect(await zone("settings { httpRequests1dGroups { enabled notOlderThan } }")).toEqual({
    settings: { httpRequests1dGroups: { enabled: true, notOlderThan: 21 * 86_400 } },
  });
});

const nodes = (count: number) =>
  inZone(
    Array.from({ length: count }, (_, i) => `n${i}: httpRequestsAdaptiveGroups { count }`).join(
      " ",
    ),
  );
const nested = (depth: number) =>
  inZone(
    `httpRequestsAdaptiveGroups(filter: ${"{AND: ".repeat(depth)}{}${"}".repeat(depth)}) { count }`,
  );

// Each spread brings 49 fields.
const fields = (count: number) =>
  `{ ${"...F ".repeat(20)} ${"__typename ".repeat(count - 1000)} } fragment F on Query { ${"__typename ".repeat(49)} }`;
const tokens = (count: number) =>
  inZone(
    `httpRequestsAdaptiveGroups(orderBy: [${"avg_sampleInterval_ASC ".repeat(count - 27)}]) { count }`,
  );

test.each([
  ["queries", nodes, 100],
  ["deep", (depth: number) => nested(depth - 4), 64],
  ["fields", fields, 1000],
  ["tokens", tokens, 3000],
])("answers a query at the limit of %s, and refuses one past it", async (unit, queryOf, limit) => {
  expect((await ask(queryOf(limit))).errors).toBeNull();
  expect((await ask(queryOf(limit + 1))).errors?.[0]?.message).toContain(
    `more than ${limit} ${unit}`,
  );
});

test.each([
  ["{ viewer {", "Syntax Error"],
  ["mutation { viewer }", "mutation"],
  ["query A { __typename } query B { __typename }", "operationName"],
  ['{ viewer { zones(filter: {zoneTag: "other"}) { zoneTag } } }', "No such zone"],
  ['{ viewer { accounts(filter: {accountTag: "z1"}) { accountTag } } }', "No such account"],
  ["{ viewer { zones(filter: {zoneTag: $missing}) { zoneTag } } }", '"$missing" is not defined'],
  [
    inZone("httpRequestsAdaptiveGroups { dimensions { cacheStatu } }"),
    'Did you mean "cacheStatus"',
  ],
  [
    inZone('httpRequestsAdaptiveGroups(filter: {datetime_gt: "yesterday"}) { count }'),
    "Expected a time",
  ],
  [inZone('httpRequestsAdaptiveGroups(filter: {clientIP: "192.0.2.1"}) { count }'), "clientIP"],
  [
    inZone('httpRequests1dGroups(filter: {date_geq: "2026-06-15T10:00:00Z"}) { sum { bytes } }'),
    "Expected a date",
  ],
  [inZone("httpRequestsAdaptiveGroups(limit: 10001) { count }"), "from 1 to 10000"],
  [
    inZone("httpRequestsAdaptiveGroups(orderBy: [coloCode_ASC]) { count }"),
    "select it in dimensions",
  ],
  [
    inZone("httpRequestsAdaptiveGroups { dimensions { edgeTimeToFirstByteMs } }"),
    "Cannot group by edgeTimeToFirstByteMs",
  ],
  ["{ ...A } fragment A on Query { ...A }", "with its fragments expanded"],
])("reports the fault in query %#", async (query, message) => {
  expect((await ask(query)).errors?.[0]?.message).toContain(message);
});

test("an exporter's health checks are empty, and fail no query that they are in", async () => {
  const period = 'limit: 9, filter: { datetime_geq: "2026-06-15T00:00:00Z" }';
  const answer = await zone(`events: firewallEventsAdaptiveGroups(${period}) { count }
    checks: healthCheckEventsAdaptiveGroups(${period}) { count avg { rttMs } dimensions { fqdn } }`);
  expect(answer).toEqual({ events: [{ count: 3 }], checks: [] });
});
