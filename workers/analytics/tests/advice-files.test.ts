import { setTimeout as delay } from "node:timers/promises";
import { afterAll, expect, test } from "vitest";
import { namedIn, POLL, RULES, startAdvisedSite } from "./support/advised-site.ts";

const SESSION = { "set-cookie": "session=1" };
const BRIEF = { "content-type": "text/javascript", "cache-control": "max-age=1", etag: '"1"' };
const PRIVATE = { "cache-control": "private, no-store" };
const FILES = {
  "/theme.css": { "content-type": "text/css", ...SESSION },
  "/captcha.png": { "content-type": "image/png", ...SESSION },
  "/webcam.png": { "content-type": "image/png", "cache-control": "no-cache", ...SESSION },
  "/pixel.gif": { "content-type": "image/gif", ...SESSION },
  "/main.js": { "content-type": "text/javascript", "cache-control": "no-store" },
  "/chart.png": { "content-type": "image/png", "cache-control": "no-store" },
  "/app.js": BRIEF,
  "/ruled.js": BRIEF,
  "/page-ruled.js": BRIEF,
  "/news": { ...BRIEF, "content-type": "text/html" },
};

let frame = "first";
const { edge, visit, statusOf, untilHit, adviceOn, adviceAfter, send, stop } =
  await startAdvisedSite(({ url, headers }, response) => {
    if (headers.cookie === "owner") return response.writeHead(200, PRIVATE).end("own");
    const isHeld = headers["if-none-match"] === BRIEF.etag;
    const body = { "/captcha.png": crypto.randomUUID(), "/webcam.png": frame }[url];
    response.writeHead(isHeld ? 304 : 200, FILES[url]).end(body ?? headers.cookie ?? "anybody");
  });
afterAll(stop);

test("a style sheet loses its cookie, and no CAPTCHA or live picture is kept", async () => {
  const own = { expression: "false", action: "set_cache_settings", ref: "own" };
  await edge.api("POST", `${RULES}/rules`, { ...own, action_parameters: { cache: false } });
  const refs = async () => (await edge.api("GET", RULES)).result.rules.map(({ ref }) => ref);
  const paths = ["/captcha.png", "/pixel.gif", "/theme.css", "/webcam.png"];
  const advice = await adviceAfter("cookie_on_static_file", paths);
  expect(namedIn(advice)).toEqual(["/captcha.png", "/theme.css", "/webcam.png"]);
  const reader = await edge.createToken("analytics:read");
  expect((await adviceOn("cookie_on_static_file", reader)).actions).toEqual([]);

  expect(await send([...advice.actions, ...advice.actions])).toEqual([200, 400]);
  expect(await refs()).toEqual([expect.stringMatching(/^advice_/), "own"]);
  await untilHit("/theme.css");
  expect(await visit("/theme.css")).toEqual({ status: "HIT", cookie: null, body: "anybody" });
  expect((await visit("/theme.css", { cookie: "ann" })).body).toBe("ann");
  const captchas = new Set();
  for (let i = 0; i < 4; i++) captchas.add((await visit("/captcha.png")).body);
  expect(captchas.size).toBe(4);
  for (frame of ["first", "first", "second"]) expect((await visit("/webcam.png")).body).toBe(frame);
  const left = await adviceOn("cookie_on_static_file");
  expect(left).toMatchObject({ paths: [{ path: "/pixel.gif" }], actions: [] });

  expect(await send(advice.undo)).toEqual([200]);
  expect(await refs()).toEqual(["own"]);
  expect(await statusOf("/theme.css")).toBe("BYPASS");
});

test("a script that may not be stored is kept, and an image is not", async () => {
  const advice = await adviceAfter("uncacheable_static_file", ["/chart.png", "/main.js"]);
  expect(namedIn(advice)).toEqual(["/main.js"]);
  await send(advice.actions);
  await untilHit("/main.js");
});

test("a file gets a longer TTL for guests, unless the owner gave it its own", async () => {
  await edge.api("POST", `${RULES}/rules`, {
    expression: 'http.request.uri.path eq "/ruled.js"',
    action: "set_cache_settings",
    action_parameters: { edge_ttl: { mode: "override_origin", default: 1 } },
  });
  const constraint = { operator: "matches", value: "http://127.0.0.1/page-ruled.js*" };
  await edge.api("POST", "Z/pagerules", {
    targets: [{ target: "url", constraint }],
    actions: [{ id: "edge_cache_ttl", value: 1 }],
    status: "active",
  });
  const paths = ["/app.js", "/news", "/page-ruled.js", "/ruled.js"];
  const afterTtl = async () => {
    await Promise.all(paths.map(statusOf));
    await delay(1200);
    const statuses = await Promise.all(paths.map(statusOf));
    return paths.filter((_, index) => statuses[index] !== "REVALIDATED");
  };
  for (let i = 0; i < 3; i++) expect(await afterTtl()).toEqual([]);
  await expect.poll(async () => (await adviceOn("short_ttl"))?.paths.length, POLL).toBe(4);
  const advice = await adviceOn("short_ttl");
  expect(namedIn(advice)).toEqual(["/app.js"]);

  await send(advice.actions);
  // Until the copy that the origin let everybody have is stale.
  const owners = async () => (await visit("/app.js", { cookie: "owner" })).body;
  await expect.poll(owners, POLL).toBe("own");
  await untilHit("/app.js");
  await delay(1200);
  expect([await owners(), await statusOf("/app.js")]).toEqual(["own", "HIT"]);
  await send(advice.undo);
  expect(await afterTtl()).toEqual([]);
}, 60_000);
