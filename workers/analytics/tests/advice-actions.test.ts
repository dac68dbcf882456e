import { setTimeout as delay } from "node:timers/promises";
import { startOrigin, startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";

const POLL = { timeout: 20_000 };
const RULES = "Z/rulesets/phases/http_request_cache_settings/entrypoint";
const IGNORED = "Z/settings/ignored_query_parameters";
const SESSION = { "set-cookie": "session=1" };
const BRIEF = { "cache-control": "max-age=1", etag: '"1"' };
const PAGE = { "content-type": "text/html" };
const FILES = {
  "/offer": { ...PAGE, "cache-control": "max-age=3600" },
  "/about": PAGE,
  "/office": PAGE,
  "/address": PAGE,
  "/health": { "content-type": "application/json" },
  "/theme.css": { "content-type": "text/css", ...SESSION },
  "/captcha.png": { "content-type": "image/png", ...SESSION },
  "/pixel.gif": { "content-type": "image/gif", ...SESSION },
  "/main.js": { "content-type": "text/javascript", "cache-control": "no-store" },
  "/chart.png": { "content-type": "image/png", "cache-control": "no-store" },
  "/app.js": { "content-type": "text/javascript", ...BRIEF },
  "/ruled.js": { "content-type": "text/javascript", ...BRIEF },
  "/news": { ...PAGE, ...BRIEF },
};

function bodyFor(path, headers) {
  const address = headers["x-forwarded-for"];
  if (path === "/captcha.png") return crypto.randomUUID();
  if (path === "/address") return address;
  if (path === "/office") return address === "127.0.0.1" ? "payroll" : "staff only";
  return /user=(\w+)/.exec(headers.cookie)?.[1] ?? headers["x-api-key"] ?? "anybody";
}

const config = { client_ip_header: "x-forwarded-for" };

let origin;
let edge;

beforeAll(async () => {
  origin = await startOrigin(({ url, headers }, response) => {
    const [path] = url.split("?");
    const { etag } = FILES[path];
    const isHeld = etag && headers["if-none-match"] === etag;
    response.writeHead(isHeld ? 304 : 200, FILES[path]).end(bodyFor(path, headers));
  });
  edge = await startSelvedge({ origin: origin.url, processes: ["analytics"], config });
});
afterAll(() => Promise.all([edge.stop(), origin.close()]));

async function visit(path, headers = {}) {
  const response = await fetch(edge.url + path, { headers });
  return {
    status: response.headers.get("cf-cache-status"),
    cookie: response.headers.get("set-cookie"),
    body: await response.text(),
  };
}

const statusOf = async (path) => (await visit(path)).status;
const adviceOn = async (kind, token) =>
  (await edge.api("GET", "Z/analytics/advice", undefined, { token })).result.find(
    (advice) => advice.kind === kind,
  );

/** Visits each path five times, and gives the advice once all of that has been recorded. */
async function adviceAfter(kind, paths) {
  for (let i = 0; i < 5; i++) for (const path of paths) await visit(path);
  const evidence = async () => (await adviceOn(kind))?.evidence;
  await expect.poll(evidence, POLL).toMatch(new RegExp(`^${5 * paths.length} requests`));
  return adviceOn(kind);
}

async function send(calls) {
  const statuses = [];
  for (const { method, path, body } of calls) {
    statuses.push((await edge.api(method, path, body)).status);
  }
  return statuses;
}

const applied = async (token) =>
  (await edge.api("GET", "Z/analytics/advice/applied", undefined, { token })).result;
const namedIn = ({ actions }) => actions[0].body.expression.match(/(?<=")\/[^"]*/g).sort();
const untilHit = (path) => expect.poll(() => statusOf(path), POLL).toBe("HIT");

test("tracking parameters leave the key, but not one that names a person", async () => {
  const campaign = () => statusOf(`/offer?utm_source=${crypto.randomUUID()}`);
  for (let i = 0; i < 3; i++) await visit(`/offer?mc_eid=${i}`);
  for (let i = 0; i < 4; i++) expect(await campaign()).toBe("MISS");
  const evidence = async () => (await adviceOn("tracking_parameters"))?.evidence;
  await expect.poll(evidence, POLL).toMatch(/^7 requests/);

  const { actions, undo, saves, actions_save } = await adviceOn("tracking_parameters");
  expect(saves.requests - actions_save.requests).toBeGreaterThanOrEqual(2);
  expect(await send(actions)).toEqual([200]);
  await expect.poll(campaign, POLL).toBe("HIT");
  expect(await statusOf("/offer?utm_source=1&page=2")).toBe("MISS");
  expect(await adviceOn("tracking_parameters")).toMatchObject({
    evidence: expect.stringContaining("but mc_eid."),
    actions: [],
  });

  await expect
    .poll(() => applied(), POLL)
    .toMatchObject([
      { before: { requests: 4, edge_requests: 0 }, after: { edge_requests: 1 }, undo },
    ]);
  expect(await applied(await edge.createToken("analytics:read"))).toMatchObject([{ undo: [] }]);
  expect(await send(undo)).toEqual([200]);
  expect([await campaign(), await statusOf("/offer")]).toEqual(["MISS", "MISS"]);
  expect(await applied()).toEqual([]);

  await edge.api("PATCH", IGNORED, { value: ["utm_*", "mc_eid"] });
  expect(await adviceOn("tracking_parameters")).toBeUndefined();
});

test("a style sheet loses its cookie, and a CAPTCHA is not shared", async () => {
  const own = { expression: "false", action: "set_cache_settings", ref: "own" };
  await edge.api("POST", `${RULES}/rules`, { ...own, action_parameters: { cache: false } });
  const refs = async () => (await edge.api("GET", RULES)).result.rules.map(({ ref }) => ref);
  const advice = await adviceAfter("cookie_on_static_file", [
    "/captcha.png",
    "/pixel.gif",
    "/theme.css",
  ]);
  expect(namedIn(advice)).toEqual(["/captcha.png", "/theme.css"]);
  const reader = await edge.createToken("analytics:read");
  expect((await adviceOn("cookie_on_static_file", reader)).actions).toEqual([]);

  expect(await send([...advice.actions, ...advice.actions])).toEqual([200, 400]);
  expect(await refs()).toEqual([expect.stringMatching(/^advice_/), "own"]);
  await untilHit("/theme.css");
  expect(await visit("/theme.css")).toEqual({ status: "HIT", cookie: null, body: "anybody" });
  const captchas = new Set();
  for (let i = 0; i < 4; i++) captchas.add((await visit("/captcha.png")).body);
  expect(captchas.size).toBe(4);
  const left = await adviceOn("cookie_on_static_file");
  expect(left).toMatchObject({ paths: [{ path: "/pixel.gif" }], actions: [] });

  expect(await send(advice.undo)).toEqual([200]);
  expect(await refs()).toEqual(["own"]);
  expect(await statusOf("/theme.css")).toBe("BYPASS");
});

test("a script that may not be stored is kept, and an image is not", async () => {
  await edge.api("PUT", RULES, { rules: [] });
  for (let i = 0; i < 5; i++) await Promise.all([visit("/chart.png"), visit("/main.js")]);
  const named = async () => namedIn(await adviceOn("uncacheable_static_file"));
  await expect.poll(named, POLL).toEqual(["/main.js"]);
  await send((await adviceOn("uncacheable_static_file")).actions);
  await untilHit("/main.js");
});

test("a file gets a longer TTL, unless the owner's rule gave it its own", {
  timeout: 60_000,
}, async () => {
  await edge.api("POST", `${RULES}/rules`, {
    expression: 'http.request.uri.path eq "/ruled.js"',
    action: "set_cache_settings",
    action_parameters: { edge_ttl: { mode: "override_origin", default: 1 } },
  });
  const paths = ["/app.js", "/news", "/ruled.js"];
  const afterTtl = async () => {
    await Promise.all(paths.map(statusOf));
    await delay(1200);
    return (await Promise.all(paths.map(statusOf))).join();
  };
  for (let i = 0; i < 3; i++) expect(await afterTtl()).toBe("REVALIDATED,REVALIDATED,REVALIDATED");
  await expect.poll(async () => (await adviceOn("short_ttl"))?.paths.length, POLL).toBe(3);
  const advice = await adviceOn("short_ttl");
  expect(namedIn(advice)).toEqual(["/app.js"]);
  await send(advice.actions);
  expect(await afterTtl()).toBe("HIT,REVALIDATED,REVALIDATED");
  await send(advice.undo);
  expect(await afterTtl()).toBe("REVALIDATED,REVALIDATED,REVALIDATED");
});

test("pages are kept for guests, and no cookie, key or address makes one personal", async () => {
  for (let i = 0; i < 3; i++) await visit("/about", { cookie: "user=ann" });
  const paths = ["/about", "/address", "/health", "/office"];
  const advice = await adviceAfter("no_freshness_information", paths);
  expect(namedIn(advice)).toEqual(["/about", "/address", "/office"]);
  await send(advice.actions);

  const headers = { "user-agent": "Firefox" };
  const sample = { url: `${edge.url}/about`, headers, response: { headers: PAGE } };
  const { account } = (await edge.api("GET", "Z")).result;
  const trace = await edge.api("POST", `/accounts/${account.id}/request-tracer/trace`, sample);
  expect(trace.result.outcome.cache_ttl).toBe(300);

  const signedIn = async () => [
    (await visit("/about", { cookie: "_ga=1; user=ann" })).body,
    (await visit("/about", { "x-api-key": "bob" })).body,
  ];
  expect(await signedIn()).toEqual(["ann", "bob"]);
  await untilHit("/about");
  expect(await signedIn()).toEqual(["ann", "bob"]);
  expect(await visit("/about", { cookie: "_ga=1" })).toMatchObject({
    status: "HIT",
    body: "anybody",
  });

  for (let round = 0; round < 3; round++) {
    for (const address of ["127.0.0.1", "203.0.113.7"]) {
      expect((await visit("/address", { "x-forwarded-for": address })).body).toBe(address);
    }
    expect((await visit("/office")).body).toBe("payroll");
  }
  expect((await visit("/office", { "x-forwarded-for": "203.0.113.7" })).body).toBe("staff only");
});
