import { randomBytes } from "node:crypto";
import type { RequestListener } from "node:http";
import Cloudflare from "cloudflare";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { always, inTurn, type Site, startSite } from "./site.ts";

const HOUR = { "cache-control": "max-age=3600" };
/** Stale on arrival, so that no test has to wait for a TTL. */
const aged = (control = "") => ({
  "cache-control": `max-age=60${control}`,
  age: "60",
  etag: '"v1"',
});
const hangUp: RequestListener = (req) => req.socket.destroy();
const notModified =
  (headers = {}): RequestListener =>
  (_, res) =>
    res.writeHead(304, headers).end();

let site: Site;
beforeAll(async () => {
  site = await startSite();
});
afterAll(() => site.stop());

/** Requests until the store itself answers, rather than the download that is filling it. */
async function warm(path: string, headers = {}) {
  await expect.poll(async () => (await site.get(path, { headers })).reason).toBe("fresh");
}

describe("storing", () => {
  it("misses, then hits with the origin's status and headers", async () => {
    const headers = { ...HOUR, location: "/there", "x-name": "café", "cache-tag": "t" };
    const seen = site.route("/moved", always(headers, "gone", 301));
    const miss = await site.get("/moved");
    expect(miss.headers["cache-status"]).toMatch(
      /^Selvedge; fwd=uri-miss; fwd-status=301; ttl=\d+; stored; detail="not in cache"$/,
    );
    expect((await site.get("/moved")).cache).toBe("HIT");
    await warm("/moved");
    const hit = await site.get("/moved");
    expect(hit).toMatchObject({ status: 301, text: "gone", headers: { location: "/there" } });
    expect(hit.headers).toMatchObject({
      "x-name": miss.headers["x-name"],
      age: expect.any(String),
    });
    expect([miss.headers["cache-tag"], hit.headers["cache-tag"]]).toEqual([undefined, undefined]);
    expect(seen).toHaveLength(1);
  });

  it.each([
    ["/page", {}, {}, "DYNAMIC", "no freshness information"],
    ["/private.css", { "cache-control": "private" }, {}, "BYPASS", "private"],
    ["/cookie.css", { ...HOUR, "set-cookie": "id=1" }, {}, "BYPASS", "Set-Cookie"],
    ["/mine", HOUR, { authorization: "Bearer a" }, "BYPASS", "Authorization"],
    ["/account/x.css", { "content-type": "text/html" }, {}, "BYPASS", "content type"],
  ])("does not store %s", async (path, response, headers, cache, reason) => {
    const seen = site.route(path, always(response));
    expect(await site.get(path, { headers })).toMatchObject({ cache, reason, text: "body" });
    await site.get(path, { headers });
    expect(seen).toHaveLength(2);
  });

  it("gives a withheld cookie to the visitor it was set for, and to nobody else", async () => {
    const control = 'max-age=60, private="set-cookie"';
    site.route("/withheld", always({ "cache-control": control, "set-cookie": "id=1" }));
    expect((await site.get("/withheld")).headers["set-cookie"]).toEqual(["id=1"]);
    const second = await site.get("/withheld");
    expect([second.cache, second.headers["set-cookie"]]).toEqual(["HIT", undefined]);
  });

  it("keeps variants apart, and drops them all after an unsafe request", async () => {
    const seen = site.route("/varies", (req, res) =>
      res.writeHead(200, { ...HOUR, vary: "X-Plan" }).end(req.headers["x-plan"]),
    );
    const plans = ["free", "paid", "team"];
    const ask = (plan: string) => site.get("/varies", { headers: { "x-plan": plan } });
    for (const plan of plans) await warm("/varies", { "x-plan": plan });
    for (const plan of plans) expect(await ask(plan)).toMatchObject({ cache: "HIT", text: plan });
    expect(seen).toHaveLength(3);

    const hidden = await site.get("/varies", {
      headers: { "x-plan": "paid", connection: "x-plan" },
    });
    expect(hidden).toMatchObject({ reason: "new variant", text: "" });
    expect((await site.get("/varies", { method: "PUT" })).reason).toBe("request method");
    for (const plan of plans) expect((await ask(plan)).cache).toBe("MISS");
  });

  it("stores an empty body, and one of unknown length", async () => {
    site.route("/empty", (_, res) => res.writeHead(204, HOUR).end());
    site.route("/chunked", (_, res) =>
      res.writeHead(200, HOUR).write("0123", () => res.end("456")),
    );
    site.route("/chunked.mp4", (_, res) => res.write("0123", () => res.end("456")));
    const miss = await site.get("/chunked.mp4", { headers: { range: "bytes=1-2" } });
    expect(miss).toMatchObject({
      status: 206,
      text: "12",
      headers: { "content-range": "bytes 1-2/7" },
    });
    await Promise.all([warm("/empty"), warm("/chunked")]);
    expect((await site.get("/empty")).status).toBe(204);
    const part = await site.get("/chunked", { headers: { range: "bytes=-2" } });
    expect(part).toMatchObject({ status: 206, text: "56" });
  });

  it("caches a URL up to the length limit", async () => {
    site.route("/long", always(HOUR));
    const ofLength = (length: number) => "/long?".padEnd(length - site.url.length, "x");
    await warm(ofLength(8192));
    expect((await site.get(ofLength(8193))).reason).toBe("too large");
  });
});

describe("stale responses", () => {
  it("are revalidated, and take the 304's headers", async () => {
    const seen = site.route("/check", (req, res) =>
      (req.headers["if-none-match"] ? notModified({ ...HOUR, "x-new": "1" }) : always(aged()))(
        req,
        res,
      ),
    );
    await site.get("/check");
    const checked = await site.get("/check");
    expect(checked).toMatchObject({
      cache: "REVALIDATED",
      status: 200,
      text: "body",
      headers: { "x-new": "1" },
    });
    expect(seen.at(-1)?.headers["if-none-match"]).toBe('"v1"');
    await warm("/check");
    expect(await site.get("/check")).toMatchObject({ text: "body", headers: { "x-new": "1" } });
  });

  it("keep a large body through revalidation", async () => {
    const body = randomBytes(600_000);
    site.route("/large", inTurn(always(aged(), body), notModified(HOUR)));
    await site.get("/large");
    await warm("/large");
    expect((await site.get("/large")).bytes.equals(body)).toBe(true);
    const part = await site.get("/large", { headers: { range: "bytes=500000-500009" } });
    expect(part.bytes).toEqual(body.subarray(500_000, 500_010));
  });

  it("are replaced when they have changed", async () => {
    site.route("/change", inTurn(always(aged()), always(HOUR, "new")));
    await site.get("/change");
    expect(await site.get("/change")).toMatchObject({ cache: "EXPIRED", text: "new" });
  });

  it("are served while one request updates them", async () => {
    const release = Promise.withResolvers<void>();
    const slow: RequestListener = (req, res) =>
      void release.promise.then(() => always(HOUR, "new")(req, res));
    const seen = site.route("/swr", inTurn(always(aged(", stale-while-revalidate=600")), slow));
    await site.get("/swr");
    for (let count = 0; count < 3; count++) {
      expect(await site.get("/swr")).toMatchObject({ cache: "UPDATING", text: "body" });
    }
    release.resolve();
    await warm("/swr");
    expect([(await site.get("/swr")).text, seen.length]).toEqual(["new", 2]);
  });

  it.each([
    ["", hangUp, 200, "origin unreachable"],
    [", must-revalidate", hangUp, 502, "stale not allowed"],
    [", stale-if-error=600", always({}, "oops", 503), 200, "origin error"],
    [", public", always({}, "oops", 502), 200, "origin error"],
    [", proxy-revalidate", always({}, "oops", 503), 503, "no freshness information"],
  ])(
    "with max-age=60%s and a failing origin give the right answer",
    async (control, fail, status, reason) => {
      const path = `/fail/${encodeURIComponent(control)}`;
      site.route(path, inTurn(always(aged(control)), fail));
      await site.get(path);
      expect(await site.get(path)).toMatchObject({ status, reason });
    },
  );

  it("do not pass on a cookie that came with a 304", async () => {
    const withCookie = notModified({ ...HOUR, "set-cookie": "id=1" });
    site.route("/renew", inTurn(always(aged()), withCookie, notModified()));
    await site.get("/renew");
    expect((await site.get("/renew")).headers["set-cookie"]).toEqual(["id=1"]);
    const next = await site.get("/renew");
    expect([next.cache, next.headers["set-cookie"]]).toEqual(["REVALIDATED", undefined]);
  });
});

describe("conditions, ranges and HEAD", () => {
  const FILE = { ...HOUR, etag: '"v1"' };
  it.each([
    [{ "if-none-match": '"v1"' }, 304, "", undefined],
    [{ range: "bytes=2-4" }, 206, "234", "bytes 2-4/10"],
    [{ range: "bytes=2-4", "if-range": '"v0"' }, 200, "0123456789", undefined],
    [{ range: "bytes=10-" }, 416, "", "bytes */10"],
  ])(
    "answers %j on a miss and on a hit, from one origin request",
    async (headers, status, text, range) => {
      const path = `/${status}.mp4`;
      const seen = site.route(path, always(FILE, "0123456789"));
      const miss = await site.get(path, { headers });
      await warm(path);
      for (const response of [miss, await site.get(path, { headers })]) {
        expect([response.status, response.text, response.headers["content-range"]]).toEqual([
          status,
          text,
          range,
        ]);
      }
      expect(seen).toHaveLength(1);
    },
  );

  it("forwards a seek, and fetches the whole file behind it", async () => {
    const part = always({ ...FILE, "content-range": "bytes 8-9/10" }, "89", 206);
    const seen = site.route("/seek.mp4", inTurn(part, always(FILE, "0123456789")));
    expect(await site.get("/seek.mp4", { headers: { range: "bytes=-2" } })).toMatchObject({
      status: 206,
      text: "89",
    });
    await expect
      .poll(() => seen.map(({ headers }) => headers.range))
      .toEqual(["bytes=-2", undefined]);
    expect(await site.get("/seek.mp4")).toMatchObject({ cache: "HIT", text: "0123456789" });
  });

  it.each(["/head", "/head.css"])("fills the cache from a HEAD of %s", async (path) => {
    site.route(path, always(FILE));
    for (const cache of ["MISS", "HIT"]) {
      const response = await site.get(path, { method: "HEAD" });
      expect(response).toMatchObject({ cache, text: "", headers: { "content-length": "4" } });
    }
    expect(await site.get(path)).toMatchObject({ cache: "HIT", text: "body" });
  });

  it("leaves the conditions of a private page to the origin", async () => {
    const seen = site.route("/inbox", notModified({ "cache-control": "private" }));
    const response = await site.get("/inbox", { headers: { "if-none-match": '"mine"' } });
    expect(response).toMatchObject({ status: 304, reason: "private" });
    expect(seen.map(({ headers }) => headers["if-none-match"])).toEqual(['"mine"']);
  });

  it("never asks the origin for only-if-cached", async () => {
    const response = await site.get("/absent", { headers: { "cache-control": "only-if-cached" } });
    expect(response).toMatchObject({ status: 504, reason: "only-if-cached" });
  });
});

describe("settings", () => {
  it("shares one entry across ignored and reordered parameters", async () => {
    await site.set("ignored_query_parameters", ["utm_*"]);
    await site.set("sort_query_string_for_cache", "on");
    const seen = site.route("/keyed.js", always({}));
    await warm("/keyed.js?a=1&b=2&utm_source=x");
    expect((await site.get("/keyed.js?utm_medium=y&b=2&a=1")).cache).toBe("HIT");
    expect((await site.get("/keyed.js?a=2&b=2")).cache).toBe("MISS");
    expect(seen[0]?.url).toBe("/keyed.js?a=1&b=2&utm_source=x");
  });

  it("applies the edge and browser TTLs", async () => {
    await site.set("edge_cache_ttl", 500);
    await site.set("browser_cache_ttl", 90);
    site.route("/ttl.png", always({}));
    const { headers } = await site.get("/ttl.png");
    expect(headers["cache-status"]).toMatch(/ttl=(500|49\d);/);
    expect(headers["cache-control"]).toBe("max-age=90");
    await site.set("browser_cache_ttl", 0);
  });

  it("obeys cache rules", async () => {
    const rule = (path: string, action_parameters: object) => ({
      expression: `http.request.uri.path eq "${path}"`,
      action: "set_cache_settings",
      action_parameters,
    });
    const rules = [
      rule("/forced", { edge_ttl: { mode: "override_origin", default: 60 } }),
      rule("/never.css", { cache: false }),
    ];
    await site.api("PUT", "Z/rulesets/phases/http_request_cache_settings/entrypoint", { rules });
    site.route("/forced", always({ "cache-control": "no-cache", "set-cookie": "id=1" }));
    site.route("/never.css", always(HOUR));
    const [first, second] = [await site.get("/forced"), await site.get("/forced")];
    expect([first.headers["set-cookie"], second.headers["set-cookie"], second.cache]).toEqual([
      ["id=1"],
      undefined,
      "HIT",
    ]);
    expect(await site.get("/never.css")).toMatchObject({ cache: "DYNAMIC", reason: "cache rule" });
  });

  it("bypasses in development mode, and keeps what was stored", async () => {
    site.route("/dev.css", always({}));
    await warm("/dev.css");
    await site.set("development_mode", "on");
    expect((await site.get("/dev.css")).reason).toBe("development mode");
    const { result } = await site.api("GET", "Z/settings/development_mode");
    expect(result.time_remaining).toBeCloseTo(10_800, -3);
    await site.set("development_mode", "off");
    expect((await site.get("/dev.css")).cache).toBe("HIT");
  });
});

describe("purging with Cloudflare's SDK", () => {
  const PAGES = [
    ["a.example", "/blog/1"],
    ["a.example", "/blog/2"],
    ["a.example", "/shop"],
    ["b.example", "/shop"],
  ] as const;
  const statuses = async () => {
    const responses = PAGES.map(([host, path]) => site.get(path, { headers: { host } }));
    return (await Promise.all(responses)).map(({ cache }) => cache).join(" ");
  };

  it.each([
    [{ files: ["https://a.example/blog/2"] }, "HIT MISS HIT HIT"],
    [{ files: [{ url: "http://b.example/shop", headers: { origin: "x" } }] }, "HIT HIT HIT MISS"],
    [{ prefixes: ["a.example/blog"] }, "MISS MISS HIT HIT"],
    [{ hosts: ["a.example"] }, "MISS MISS MISS HIT"],
    [{ tags: ["Tag/Shop"] }, "HIT HIT MISS MISS"],
    [{ purge_everything: true }, "MISS MISS MISS MISS"],
  ])("purges %j", async (body, expected) => {
    for (const [host, path] of PAGES) {
      site.route(path, always({ ...HOUR, "cache-tag": `all, tag${path}` }));
      await warm(path, { host });
    }
    const client = new Cloudflare({ baseURL: `${site.url}/client/v4`, apiToken: site.token });
    const [zone] = (await client.zones.list()).result;
    expect(await client.cache.purge({ zone_id: zone?.id ?? "", ...body })).toEqual({
      id: site.zoneId,
    });
    expect(await statuses()).toBe(expected);
    expect(await statuses()).toBe("HIT HIT HIT HIT");
  });

  it("purges a response that was on its way", async () => {
    const release = Promise.withResolvers<void>();
    const slow: RequestListener = (req, res) =>
      void release.promise.then(() => always(HOUR, "old")(req, res));
    const seen = site.route("/racing", inTurn(slow, always(HOUR, "new")));
    const early = site.get("/racing");
    await expect.poll(() => seen.length).toBe(1);
    await site.api("POST", "Z/purge_cache", { files: [`${site.url}/racing`] });
    release.resolve();
    expect([(await early).text, (await site.get("/racing")).text]).toEqual(["old", "new"]);
  });

  it.each([
    [{}, "expected one of"],
    [{ files: ["/app.css"] }, "expected one full URL"],
    [{ prefixes: ["a.example/*"] }, "no query or wildcard"],
    [{ file: ["https://a.example/"] }, "Unrecognized key"],
    [{ tags: Array.from({ length: 1001 }, String) }, "1000"],
    [{ tags: ["x".repeat(8193)] }, "8192"],
  ])("refuses bad body %#, naming the cause", async (body, cause) => {
    const reply = await site.api("POST", "Z/purge_cache", body);
    expect([reply.status, reply.body.errors[0].message]).toEqual([
      400,
      expect.stringContaining(cause),
    ]);
  });

  it("keeps entries and purges across a restart", async () => {
    for (const path of ["/kept", "/dropped"]) {
      site.route(path, always({ ...HOUR, "cache-tag": path }));
      await warm(path);
    }
    const tags = ["/dropped", "x".repeat(8192), ...Array.from({ length: 998 }, (_, n) => `t${n}`)];
    expect((await site.api("POST", "Z/purge_cache", { tags })).status).toBe(200);
    await site.restart();
    expect([(await site.get("/kept")).reason, (await site.get("/dropped")).reason]).toEqual([
      "fresh",
      "purged",
    ]);
  });
});
