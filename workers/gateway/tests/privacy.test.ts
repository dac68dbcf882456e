import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { always, startSite } from "./site.ts";

const MODIFIED = { "last-modified": "Wed, 01 Jan 2020 00:00:00 GMT" };
const HOUR = { "cache-control": "max-age=3600" };
const [red, blue] = await Promise.all(
  ["red", "blue"].map((background) =>
    sharp({ create: { width: 40, height: 40, channels: 3, background } })
      .png()
      .toBuffer(),
  ),
);
const isRed = async ({ bytes }) => (await sharp(bytes).stats()).dominant.r > 200;

let site;
beforeAll(async () => {
  site = await startSite({ processes: ["images"] });
  await site.set("heuristic_freshness", "on");
});
afterAll(() => site.stop());

const setRules = (...rules) =>
  site.api("PUT", "Z/rulesets/phases/http_request_cache_settings/entrypoint", {
    rules: rules.map(([expression, action_parameters]) => ({
      expression,
      action: "set_cache_settings",
      action_parameters,
    })),
  });

describe("a TTL that the cache guessed", () => {
  it.each([
    ["/export", "x-api-key", 401],
    ["/export.csv", "x-never-heard-of", 404],
    ["/avatar.png", "cookie", 200],
    ["/me.js", "authorization", 200],
  ])("never gives %s, fetched with %s, to anybody else", async (path, field, anonymousStatus) => {
    site.route(path, (req, res) => {
      const user = req.headers[field];
      always(
        { ...MODIFIED, etag: '"same"' },
        user ?? "guest",
        user ? 200 : anonymousStatus,
      )(req, res);
    });
    for (const user of ["alice", "", "bobby", "alice", "", "bobby"]) {
      const { text } = await site.get(path, { headers: user ? { [field]: user } : {} });
      expect(text).toBe(user || "guest");
    }
  });

  it.each(["/app.js", "/logo.png", "/manual.pdf"])(
    "makes %s a hit for signed-in visitors",
    async (path) => {
      const seen = site.route(path, always(MODIFIED));
      await site.get(path, { headers: { cookie: "id=1" } });
      for (const headers of [{ cookie: "id=2" }, { "x-api-key": "k" }, {}]) {
        expect(await site.get(path, { headers })).toMatchObject({ cache: "HIT", text: "body" });
      }
      expect(seen.map(({ headers }) => headers.cookie)).toEqual(["id=1", undefined]);
    },
  );

  it("costs a crowd of signed-in visitors two origin requests", async () => {
    const seen = site.route("/crowd.js", (req, res) => setTimeout(() => always({})(req, res), 200));
    const crowd = Array.from({ length: 20 }, (_, n) =>
      site.get("/crowd.js", { headers: { cookie: `id=${n}` } }),
    );
    expect(new Set((await Promise.all(crowd)).map(({ text }) => text))).toEqual(new Set(["body"]));
    expect(seen).toHaveLength(2);
  });

  it("is confirmed by a request for a part, too", async () => {
    site.route("/film.mp4", always({}, "0123456789".repeat(60_000)));
    const headers = { cookie: "id=1", range: "bytes=1-3" };
    expect(await site.get("/film.mp4", { headers })).toMatchObject({ status: 206, text: "123" });
    expect(await site.get("/film.mp4", { headers })).toMatchObject({ cache: "HIT", text: "123" });
  });

  it("takes no notice of the headers that the owner calls impersonal", async () => {
    await site.set("impersonal_headers", ["X-Trace"]);
    const seen = site.route("/traced.png", always({}));
    for (const id of ["1", "2"]) await site.get("/traced.png", { headers: { "x-trace": id } });
    expect(seen).toHaveLength(1);
  });
});

describe("a cache rule", () => {
  it.each([{ cache: true }, { edge_ttl: { mode: "override_origin", default: 60 } }])(
    "with %j serves only the requests that it matches",
    async (parameters) => {
      await setRules(['not http.cookie contains "session"', parameters]);
      site.route("/page", (req, res) =>
        res.end(/session=\w+/.exec(req.headers.cookie)?.[0] ?? "guest"),
      );
      await site.get("/page");
      expect((await site.get("/page", { headers: { cookie: "_ga=1" } })).cache).toBe("HIT");
      expect((await site.get("/page", { headers: { cookie: "session=a" } })).text).toBe(
        "session=a",
      );

      await site.get("/page", { method: "POST", headers: { cookie: "session=a" } });
      expect(await site.get("/page")).toMatchObject({ cache: "MISS", text: "guest" });
    },
  );

  it.each(["w=9/live.png", "w=9/to-live", "w=9,draw=((url=%2Flive.png,w=9))/plain.png"])(
    "that keeps a source out of the cache holds for %s",
    async (options) => {
      await setRules(['http.request.uri.path eq "/live.png"', { cache: false }]);
      site.route("/to-live", always({ location: "/live.png" }, "", 302));
      site.route("/plain.png", always(HOUR, red));
      for (const picture of [red, blue]) {
        site.route("/live.png", always(HOUR, picture));
        expect(await isRed(await site.get(`/_edge/image/${options}`))).toBe(picture === red);
      }
      await setRules();
      expect((await site.get("/live.png")).cache).toBe("MISS");
      await site.api("DELETE", "Z/purge_cache", { purge_everything: true });
    },
  );
});

describe("a change", () => {
  const cacheStatuses = async (paths) =>
    (await Promise.all(paths.map((path) => site.get(path)))).map(({ cache }) => cache);

  it.each([
    ["PUT", "/dav/a.png", undefined, "MISS MISS MISS HIT HIT"],
    ["DELETE", "/dav/", undefined, "MISS MISS MISS MISS HIT"],
    ["MOVE", "/dav/a.png", "/dav/b%2Epng", "MISS MISS MISS MISS HIT"],
    ["COPY", "/dav/a.png", "/dav/b.png", "HIT HIT HIT MISS HIT"],
    ["MOVE", "/elsewhere/", "/dav/", "MISS MISS MISS MISS HIT"],
  ])("by %s %s invalidates all that it touched", async (method, path, destination, expected) => {
    const paths = [
      "/dav/a.png",
      "/dav/a.png?v=1",
      "/_edge/image/w=9/dav/a.png",
      "/dav/b.png",
      "/dave.png",
    ];
    for (const each of [...paths, path]) {
      site.route(each, (req, res) =>
        req.method === "GET" ? always(HOUR, red)(req, res) : res.writeHead(204).end(),
      );
    }
    await expect.poll(() => cacheStatuses(paths)).toEqual(paths.map(() => "HIT"));
    await site.get(path, {
      method,
      headers: destination ? { destination: site.url + destination } : {},
    });
    // The resized copy goes last, as it would fetch its source.
    const statuses = [];
    for (const each of paths) statuses.push((await site.get(each)).cache);
    expect(statuses.join(" ")).toBe(expected);
  });

  it("still holds after a restart", async () => {
    site.route("/kept.png", (req, res) => always(HOUR, red)(req, res));
    await expect
      .poll(async () => (await site.get("/_edge/image/w=9/kept.png")).reason)
      .toBe("fresh");
    await site.get("/kept.png", { method: "PUT" });
    await site.restart();
    expect((await site.get("/_edge/image/w=9/kept.png")).reason).toBe("invalidated");
  });
});
