import { setTimeout as delay } from "node:timers/promises";
import { startOrigin, startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";

const POLL = { timeout: 20_000 };
const RULES = "Z/rulesets/phases/http_request_cache_settings/entrypoint";
const IGNORED = "Z/settings/ignored_query_parameters";
const SESSION = { "set-cookie": "session=1" };
const BRIEF = { "cache-control": "max-age=1", etag: '"1"' };
const FILES = {
  "/offer": { "content-type": "text/html", "cache-control": "max-age=3600" },
  "/account": { "content-type": "text/html" },
  "/theme.css": { "content-type": "text/css", ...SESSION },
  "/mine.css": { "content-type": "text/css", ...SESSION },
  "/captcha.png": { "content-type": "image/png", ...SESSION },
  "/app.js": { "content-type": "text/javascript", ...BRIEF },
  "/news": { "content-type": "text/html", ...BRIEF },
};

let origin;
let edge;

beforeAll(async () => {
  origin = await startOrigin(({ url, headers }, response) => {
    const who = headers.cookie ?? headers["x-api-key"] ?? "anybody";
    const isPrivate = url === "/mine.css" && headers.cookie;
    response
      .writeHead(headers["if-none-match"] ? 304 : 200, {
        ...FILES[url.split("?")[0]],
        ...(isPrivate && { "cache-control": "private" }),
      })
      .end(who);
  });
  edge = await startSelvedge({ origin: origin.url, processes: ["analytics"] });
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

/** The advice, once the requests for all these paths have been recorded. */
async function adviceAbout(kind, ...paths) {
  const named = async () => (await adviceOn(kind))?.paths.map(({ path }) => path).sort();
  await expect.poll(named, POLL).toEqual(paths);
  return adviceOn(kind);
}

async function send(calls) {
  const statuses = [];
  for (const { method, path, body, if_match } of calls) {
    const headers = if_match ? { "if-match": if_match } : {};
    statuses.push((await edge.api(method, path, body, { headers })).status);
  }
  return statuses;
}

test("tracking parameters join those ignored already, but not one that names a person", async () => {
  const campaign = () => statusOf(`/offer?utm_source=${crypto.randomUUID()}`);
  for (let i = 0; i < 3; i++) await visit(`/offer?mc_eid=${i}`);
  expect([await campaign(), await campaign(), await campaign()]).toEqual(["MISS", "MISS", "MISS"]);
  const saved = async () => (await adviceOn("tracking_parameters"))?.saves.requests;
  await expect.poll(saved, POLL).toBeGreaterThan(2);

  const outdated = await adviceOn("tracking_parameters");
  await edge.api("PATCH", IGNORED, { value: ["mine"] });
  expect(await send(outdated.actions)).toEqual([412]);

  const { actions, undo } = await adviceOn("tracking_parameters");
  expect(await send(actions)).toEqual([200]);
  expect((await edge.api("GET", IGNORED)).result.value).toEqual(["mine", "utm_*"]);
  await expect.poll(campaign, POLL).toBe("HIT");
  const left = await adviceOn("tracking_parameters");
  expect(left.evidence).toContain("but mc_eid.");
  expect(left.actions).toEqual([]);

  expect(await send(undo)).toEqual([200, 200]);
  expect((await edge.api("GET", IGNORED)).result.value).toEqual(["mine"]);
  expect([await campaign(), await statusOf("/offer")]).toEqual(["MISS", "MISS"]);
});

test("a style sheet loses its cookie, and nothing personal is shared", async () => {
  const own = { expression: "false", action: "set_cache_settings", ref: "own" };
  await edge.api("POST", `${RULES}/rules`, { ...own, action_parameters: { cache: false } });
  const refs = async () => (await edge.api("GET", RULES)).result.rules.map(({ ref }) => ref);
  await visit("/mine.css", { cookie: "ann" });
  const paths = ["/captcha.png", "/mine.css", "/theme.css"];
  for (const path of [...paths, ...paths, ...paths]) expect(await statusOf(path)).toBe("BYPASS");
  const { actions, undo } = await adviceAbout("cookie_on_static_file", ...paths);
  const reader = await edge.createToken("analytics:read");
  expect((await adviceOn("cookie_on_static_file", reader)).actions).toEqual([]);

  expect(await send([...actions, ...actions])).toEqual([200, 400]);
  expect(await refs()).toEqual([expect.stringMatching(/^advice_/), "own"]);
  for (const credential of ["cookie", "x-api-key"]) {
    for (const body of ["ann", "bob"]) {
      expect(await visit("/theme.css", { [credential]: body })).toMatchObject({ body });
    }
  }
  await visit("/theme.css");
  await expect
    .poll(() => visit("/theme.css"), POLL)
    .toEqual({ status: "HIT", cookie: null, body: "anybody" });
  expect(await visit("/theme.css", { cookie: "ann" })).toMatchObject({ body: "ann" });
  const left = await adviceAbout("cookie_on_static_file", "/captcha.png", "/mine.css");
  expect(left.actions).toEqual([]);

  expect(await send(undo)).toEqual([200]);
  expect(await refs()).toEqual(["own"]);
  expect(await statusOf("/theme.css")).toBe("BYPASS");
});

test("a file gets a longer TTL, and a page does not", { timeout: 60_000 }, async () => {
  const afterTtl = async () => {
    await Promise.all([visit("/app.js"), visit("/news")]);
    await delay(1200);
    return Promise.all([statusOf("/app.js"), statusOf("/news")]);
  };
  for (let i = 0; i < 3; i++) expect(await afterTtl()).toEqual(["REVALIDATED", "REVALIDATED"]);
  const { actions, undo } = await adviceAbout("short_ttl", "/app.js", "/news");
  await send(actions);
  expect(await afterTtl()).toEqual(["HIT", "REVALIDATED"]);
  await send(undo);
  expect(await afterTtl()).toEqual(["REVALIDATED", "REVALIDATED"]);
});

test("a page with no TTL may be personal, so it has no action", async () => {
  for (let i = 0; i < 3; i++) await visit("/account");
  expect((await adviceAbout("no_freshness_information", "/account")).actions).toEqual([]);
});
