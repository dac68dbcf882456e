import { createHash } from "node:crypto";
import { once } from "node:events";
import { connect } from "node:net";
import { startOrigin, type TestOrigin } from "@selvedge/testing";
import sharp from "sharp";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import {
  at,
  compute,
  ERRORS,
  edit,
  FIREWALL,
  ORIGIN,
  PATH,
  REDIRECT,
  REQUEST,
  RESPONSE,
  REWRITE,
  redirect,
  rewrite,
  rule,
  rulesOf,
  set,
} from "./rules.ts";
import { always, type Site, startSite } from "./site.ts";

const FRESH = { "cache-control": "max-age=600", "content-type": "text/plain" };
const ALICE = { headers: { cookie: "user=alice" } };
const BOB = { headers: { cookie: "user=bob" } };
const USER = 'http.request.cookies["user"][0]';

let site: Site;
let app: TestOrigin;
const put = rulesOf(() => site);

beforeAll(async () => {
  app = await startOrigin((req, res) =>
    res.writeHead(200, FRESH).end(`app for ${req.headers.host}`),
  );
  const dead = await startOrigin(() => {});
  await dead.close();
  const origins = { app: { urls: [app.url] }, dead: { urls: [dead.url] } };
  site = await startSite({
    processes: ["images"],
    config: { origins, client_ip_header: "x-client" },
  });
});
afterAll(() => Promise.all([site.stop(), app.close()]));

async function bodyAndCache(path: string, ask = {}) {
  const { text, cache } = await site.get(path, ask);
  return `${text} ${cache}`;
}

/** Asks until the answer is a hit, as storing ends after the response does. Gives every body seen. */
async function bodiesUntilHit(path: string, ask = {}): Promise<string[]> {
  const bodies = new Set<string>();
  const status = async () => {
    const { text, cache } = await site.get(path, ask);
    bodies.add(text);
    return cache;
  };
  await expect.poll(status, { timeout: 10_000 }).toBe("HIT");
  return [...bodies];
}

describe("redirects", () => {
  it("answer before the firewall, with the response's header rules, and never on Selvedge's routes", async () => {
    await put(FIREWALL, rule("block", "true"));
    await put(RESPONSE, edit("true", { "x-seen": set("1") }));
    await put(REDIRECT, redirect("true", "https://example.org/new"));
    expect(await site.get("/old", { method: "POST", body: "x" })).toMatchObject({
      status: 301,
      headers: { location: "https://example.org/new", "x-seen": "1" },
    });
    expect((await site.api("GET", "/zones")).status).toBe(200);
  });

  it("reach a client that sends a large body before it reads", async () => {
    await put(REDIRECT, redirect("true", "https://example.org/new"));
    const body = Buffer.alloc(4 * 2 ** 20);
    const head = `POST /upload HTTP/1.1\r\nHost: a.test\r\nContent-Length: ${body.length}\r\n\r\n`;
    const socket = connect(Number(new URL(site.url).port), "127.0.0.1").pause();
    const failed = once(socket, "error").then(([error]) => error);
    socket.write(head);
    const sent = new Promise((resolve) => socket.write(body, (error) => resolve(error ?? "sent")));
    expect(await Promise.race([sent, failed])).toBe("sent");
    expect(`${await once(socket.resume(), "data")}`).toContain("301");
    socket.destroy();
  });

  it("lead to HTTPS, where HSTS is sent", async () => {
    const hsts = { enabled: true, max_age: 300, include_subdomains: true, nosniff: true };
    await site.set("security_header", { strict_transport_security: hsts });
    await site.set("always_use_https", "on");
    const plain = await site.get("/a?b=1", { headers: { host: "example.com" } });
    const secure = await site.get("/a", { headers: { "x-forwarded-proto": "https" } });
    await site.set("always_use_https", "off");
    await site.set("security_header", { strict_transport_security: {} });

    expect([plain.status, plain.headers.location]).toEqual([301, "https://example.com/a?b=1"]);
    expect(plain.headers["strict-transport-security"]).toBeUndefined();
    expect(secure.headers).toMatchObject({
      "strict-transport-security": "max-age=300; includeSubDomains",
      "x-content-type-options": "nosniff",
    });
  });
});

describe("a rewrite", () => {
  it("leaves the part that it does not set as it was sent", async () => {
    const seen = site.route("/signed", always({}));
    await put(REWRITE, rewrite(at("/s"), { value: "/signed" }));
    await site.get("/s?sig=a'b");
    expect(seen[0]?.url).toBe("/signed?sig=a'b");
  });

  it("is no way round the firewall", async () => {
    await put(REWRITE, rewrite(at("/door"), { value: "/admin" }));
    await put(FIREWALL, rule("block", at("/admin")));
    expect((await site.get("/door")).status).toBe(403);
  });

  it("is cached under its result, and purged by either URL", async () => {
    for (const name of ["alice", "bob"]) site.route(`/home/${name}`, always(FRESH, name));
    await put(REWRITE, rewrite(at("/me"), { expression: `concat("/home/", ${USER})` }));
    expect(await bodyAndCache("/me", ALICE)).toBe("alice MISS");
    expect(await bodyAndCache("/me", BOB)).toBe("bob MISS");
    for (const path of ["/me", "/home/alice"]) {
      expect(await bodiesUntilHit("/me", ALICE)).toEqual(["alice"]);
      await site.api("POST", "Z/purge_cache", { files: [site.url + path] });
      expect(await bodyAndCache("/me", ALICE)).toBe("alice MISS");
    }
    expect((await site.get("/me", { headers: { cookie: "user=../admin" } })).status).toBe(400);
  });
});

describe("request header rules", () => {
  const echo = (path: string, name: string) =>
    site.route(path, (req, res) => res.writeHead(200, FRESH).end(req.headers[name] ?? "nobody"));

  it("keep apart those whom they edit differently, though the origin says no Vary", async () => {
    echo("/who", "x-user");
    await put(REQUEST, edit(at("/who"), { "x-user": compute(USER) }));
    expect(await bodyAndCache("/who", ALICE)).toBe("alice MISS");
    expect(await bodyAndCache("/who", BOB)).toBe("bob MISS");
    expect(await bodyAndCache("/who", { headers: { "x-user": "alice" } })).toBe("nobody MISS");
    expect(await bodiesUntilHit("/who", ALICE)).toEqual(["alice"]);
  });

  it("serve what a credential fetched only to those whom the rule matches", async () => {
    echo("/report", "authorization");
    await put(REQUEST, edit("ip.src eq 192.0.2.9", { authorization: set("staff") }));
    const office = { headers: { "x-client": "192.0.2.9" } };
    expect(await bodyAndCache("/report", office)).toBe("staff MISS");
    expect(await bodyAndCache("/report")).toBe("nobody MISS");
    expect(await bodiesUntilHit("/report", office)).toEqual(["staff"]);
  });

  it("cost no hit for a request's ID, and can remove what the proxy adds", async () => {
    const seen = echo("/id", "x-id");
    await put(
      REQUEST,
      edit("true", {
        "x-id": compute("uuidv4(cf.random_seed)"),
        "cf-connecting-ip": { operation: "remove" },
      }),
    );
    expect(await bodyAndCache("/id")).toMatch(/^[\da-f-]{36} MISS$/);
    expect((await site.get("/id")).cache).toBe("HIT");
    expect(seen[0]?.headers).not.toHaveProperty("cf-connecting-ip");
  });
});

it("response header rules act on hits at once, and leave nothing in the cache", async () => {
  site.route("/page", always({ ...FRESH, "x-powered-by": "PHP" }));
  await site.get("/page");
  await put(
    RESPONSE,
    edit(`${USER} eq "alice"`, {
      "x-powered-by": { operation: "remove" },
      "set-cookie": { operation: "add", value: "seen=1" },
    }),
  );
  const [edited, plain] = [await site.get("/page", ALICE), await site.get("/page")];
  expect([edited.cache, edited.headers["x-powered-by"], edited.headers["set-cookie"]]).toEqual([
    "HIT",
    undefined,
    ["seen=1"],
  ]);
  expect([plain.cache, plain.headers["x-powered-by"], plain.headers["set-cookie"]]).toEqual([
    "HIT",
    "PHP",
    undefined,
  ]);
});

it("header rules apply to a WebSocket's handshake, and leave it working", async () => {
  const upgrade = once(site.origin.server, "upgrade");
  await put(REQUEST, edit("true", { "x-edge": set("1") }));
  await put(RESPONSE, edit("true", { "x-frame-options": set("DENY") }));
  const client = new WebSocket(`${site.url.replace("http", "ws")}/socket`);
  const [{ headers }, socket] = await upgrade;
  const key = `${headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
  const accept = createHash("sha1").update(key).digest("base64");
  socket.write(
    `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`,
  );
  socket.write(Buffer.from([0x81, 2, ...Buffer.from("hi")]));
  expect([headers["x-edge"], (await once(client, "message"))[0].data]).toEqual(["1", "hi"]);
  socket.destroy();
});

it("an origin rule's pool and Host each have a cache of their own", async () => {
  site.route("/shop", always(FRESH, "main"));
  await put(
    ORIGIN,
    rule("route", 'http.cookie contains "user"', {
      origin: { host: "app" },
      host_header: "beta.test",
    }),
    rule("route", `${USER} eq "bob"`, { host_header: "bob.test" }),
  );
  for (let round = 0; round < 2; round++) {
    expect(await bodiesUntilHit("/shop", ALICE)).toEqual(["app for beta.test"]);
    expect(await bodiesUntilHit("/shop", BOB)).toEqual(["app for bob.test"]);
    expect(await bodiesUntilHit("/shop")).toEqual(["main"]);
  }
});

it("a 304 undoes no header rule that goes by the response's type", async () => {
  site.route("/typed", always({ ...FRESH, etag: '"1"' }));
  const isText = 'http.response.headers["content-type"][0] eq "text/plain"';
  await put(
    RESPONSE,
    edit(isText, { "cache-control": set("no-cache") }),
    edit(`not ${isText}`, { "x-other-type": set("1") }),
    edit("true", { "x-any": set("1") }),
  );
  const held = (await site.get("/typed")).headers;
  const { status, headers } = await site.get("/typed", { headers: { "if-none-match": '"1"' } });
  const updated = { ...held, ...headers };
  expect([status, updated["cache-control"], updated["x-other-type"], headers["x-any"]]).toEqual([
    304,
    "no-cache",
    undefined,
    "1",
  ]);
});

it("nor one that goes by the status, and a rule can still name it", async () => {
  site.route("/ok", always({ ...FRESH, etag: '"1"' }));
  await put(
    RESPONSE,
    edit("http.response.code eq 200", { "cache-control": set("no-cache") }),
    edit("http.response.code ne 200", { "x-robots-tag": set("noindex") }),
    edit("http.response.code eq 304", { "x-unchanged": set("1") }),
  );
  const { status, headers } = await site.get("/ok", { headers: { "if-none-match": '"1"' } });
  const shown = ["cache-control", "x-robots-tag", "x-unchanged"].map((name) => headers[name]);
  expect([status, ...shown]).toEqual([304, "no-cache", undefined, "1"]);
});

describe("the owner's pages", () => {
  const page = { content: `<h1>Sorry</h1>${" ".repeat(300)}::RAY_ID::` };

  it("stand in for an origin that is down", async () => {
    await put(ORIGIN, rule("route", "true", { origin: { host: "dead" } }));
    await put(
      ERRORS,
      rule("serve_error", "http.response.code eq 502", { ...page, status_code: 503 }),
    );
    const { status, text, headers } = await site.get("/down");
    expect([status, headers["content-type"]]).toEqual([503, "text/html; charset=utf-8"]);
    expect(text).toBe(page.content.replace("::RAY_ID::", `${headers["x-request-id"]}`));
  });

  it("take nothing of the stored body that they replace, and give it nothing", async () => {
    site.route("/gone", always({ ...FRESH, etag: '"a"' }, "gone ".repeat(100), 404));
    await put(ERRORS, rule("serve_error", `${USER} eq "alice"`, page));
    const read = async (cookie: string) => {
      const response = await fetch(`${site.url}/gone`, { headers: { cookie } });
      return [(await response.text()).slice(0, 4), response.headers.has("etag")];
    };
    for (let round = 0; round < 2; round++) {
      expect(await read("")).toEqual(["gone", true]);
      expect(await read("user=alice")).toEqual(["<h1>", false]);
    }
  });

  it("replace no challenge or block that an image's source meets", async () => {
    await put(ERRORS, rule("serve_error", "true", page));
    await put(RESPONSE, edit("true", { "cache-control": set("max-age=60") }));
    await put(FIREWALL, rule("js_challenge", at("/a.png")), rule("block", at("/b.png")));
    const challenged = await site.get("/_edge/image/width=9/a.png");
    expect(challenged.text).toContain("<script");
    expect(challenged.headers["cache-control"]).toBe("private, no-store");
    expect((await site.get("/_edge/image/width=9/b.png")).text).toContain("firewall blocked");
  });

  it("close the site for maintenance, cached pages included", async () => {
    const seen = site.route("/open", always(FRESH));
    await site.get("/open");
    await put(
      ERRORS,
      rule("serve_maintenance", "ip.src ne 192.0.2.9", { ...page, retry_after: 60 }),
    );
    expect(await site.get("/open")).toMatchObject({
      status: 503,
      headers: { "retry-after": "60", "cache-control": "no-store" },
    });
    expect((await site.get("/open", { headers: { "x-client": "192.0.2.9" } })).cache).toBe("HIT");
    expect(seen).toHaveLength(1);
  });
});

describe("images", () => {
  const picture = (width: number, height: number) =>
    sharp({ create: { width, height, channels: 3, background: "teal" } })
      .png({ compressionLevel: 0 })
      .toBuffer();
  const PNG = { "cache-control": "max-age=600", "content-type": "image/png" };
  const heightOf = async (path: string, ask = {}) =>
    (await sharp((await site.get(path, ask)).bytes).metadata()).height;

  it("are resized from the source that each visitor's rules lead to", async () => {
    const [wide, tall] = await Promise.all([picture(40, 20), picture(40, 80)]);
    site.route("/by-header.png", (req, res) =>
      always(PNG, req.headers["x-user"] === "alice" ? wide : tall)(req, res),
    );
    site.route("/alice.png", always(PNG, wide));
    site.route("/bob.png", always(PNG, tall));
    await put(REWRITE, rewrite(at("/by-path.png"), { expression: `concat("/", ${USER}, ".png")` }));
    await put(REQUEST, edit(at("/by-header.png"), { "x-user": compute(USER) }));
    for (const name of ["by-path", "by-header", "by-path", "by-header"]) {
      const path = `/cdn-cgi/image/width=20/${name}.png`;
      expect([await heightOf(path, ALICE), await heightOf(path, BOB)]).toEqual([10, 40]);
    }
  });

  it("follow a source's redirect, and can be resized at the source's own URL", async () => {
    site.route("/photos/a.png", always(PNG, await picture(40, 20)));
    await put(REDIRECT, redirect(at("/moved.png"), "/photos/a.png"));
    await put(
      REWRITE,
      rewrite(`starts_with(${PATH}, "/photos/")`, {
        expression: `concat("/cdn-cgi/image/width=10", ${PATH})`,
      }),
    );
    expect(await heightOf("/cdn-cgi/image/width=20/moved.png")).toBe(10);
    expect(await heightOf("/photos/a.png")).toBe(5);
  });

  it("are polished where a configuration rule says so", async () => {
    const original = await picture(200, 200);
    site.route("/big.png", always(PNG, original));
    await put(
      "http_config_settings",
      rule("set_config", `${USER} eq "alice"`, { polish: "lossless" }),
    );
    const size = async (ask = {}) => (await site.get("/big.png", ask)).bytes.length;
    await expect.poll(() => size(ALICE), { timeout: 20_000 }).toBeLessThan(original.length);
    expect(await size()).toBe(original.length);
  });
});

it("a Page Rule caches everything, except for those who are signed in", async () => {
  site.route("/blog/post", (req, res) =>
    always({ "content-type": "text/html" }, req.headers.cookie ?? "anyone")(req, res),
  );
  const { result } = await site.api("POST", "Z/pagerules", {
    targets: [{ target: "url", constraint: { operator: "matches", value: "127.0.0.1/blog/*" } }],
    actions: [
      { id: "cache_level", value: "cache_everything" },
      { id: "edge_cache_ttl", value: 600 },
      { id: "bypass_cache_on_cookie", value: "user" },
    ],
    status: "active",
  });
  await site.get("/blog/post");
  expect(await bodiesUntilHit("/blog/post")).toEqual(["anyone"]);
  expect((await site.get("/blog/post", ALICE)).text).toBe("user=alice");
  await site.api("DELETE", `Z/pagerules/${result.id}`);
  expect((await site.get("/blog/post")).cache).not.toBe("HIT");
});
