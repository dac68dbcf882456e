import { createHash, randomBytes } from "node:crypto";
import { once } from "node:events";
import type { ServerResponse } from "node:http";
import { buffer } from "node:stream/consumers";
import { brotliCompressSync, gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, it } from "vitest";
import { always, inTurn, type Site, startSite } from "./site.ts";

let site: Site;
beforeAll(async () => {
  site = await startSite();
});
afterAll(() => site.stop());

it("says who is asking, whatever the visitor claims, and strips hop-by-hop fields", async () => {
  const seen = site.route(
    "/who",
    always({ "keep-alive": "timeout=5", connection: "x-hop", "x-hop": "1" }),
  );
  const claims = {
    host: "www.example.com",
    "x-forwarded-for": "192.0.2.1",
    "x-forwarded-host": "evil.example",
    x_forwarded_host: "evil.example",
    forwarded: "host=evil.example",
    "x-selvedge-client": "evil.example",
    "proxy-authorization": "evil.example",
    connection: "x-private",
    "x-private": "evil.example",
    cookie: "a=1",
  };
  const { headers } = await site.get("/who?a=%2F&b", { headers: claims });
  expect(seen[0]?.url).toBe("/who?a=%2F&b");
  expect(seen[0]?.headers).toMatchObject({
    host: "www.example.com",
    "x-forwarded-for": "127.0.0.1",
    "x-forwarded-host": "www.example.com",
    "x-forwarded-proto": "http",
    "cf-connecting-ip": "127.0.0.1",
    cookie: "a=1",
  });
  expect(JSON.stringify(seen[0]?.headers)).not.toMatch(/evil\.example|no-cache/);
  expect([headers["x-hop"], headers["keep-alive"]]).toEqual([undefined, undefined]);
});

it("passes a redirect on with each of its cookies, and keeps the visitor on the site", async () => {
  const cookies = ["a=1; Expires=Wed, 21 Oct 2099 07:28:00 GMT", "b=2; HttpOnly"];
  site.route(
    "/in",
    always({ location: `${site.origin.url}/home?x=1`, "set-cookie": cookies }, "", 302),
  );
  site.route("/out", always({ location: "https://other.example/a" }, "", 307));
  expect(await site.get("/in")).toMatchObject({
    status: 302,
    headers: { location: `${site.url}/home?x=1`, "set-cookie": cookies },
  });
  site.route("/sign-in", always({ "set-cookie": ["a=1; Domain=127.0.0.1", "b=2"] }));
  const signedIn = await site.get("/sign-in", { headers: { host: "www.example.com" } });
  expect(signedIn.headers["set-cookie"]).toEqual(["a=1", "b=2"]);
  expect((await site.get("/out")).headers.location).toBe("https://other.example/a");
});

it("keeps a path that looks like a host on the origin", async () => {
  expect(await site.get("//other.example/a")).toMatchObject({ status: 404, text: "no such route" });
});

it.each([
  ["sized", {}],
  ["chunked", { "transfer-encoding": "chunked" }],
])("forwards a %s upload", async (_, headers) => {
  const body = randomBytes(3_000_000);
  const seen = site.route("/upload", async (req, res) => res.end(await buffer(req)));
  const response = await site.get("/upload", { method: "POST", body, headers });
  expect(response.bytes.equals(body)).toBe(true);
  expect(seen[0]?.headers["content-length"]).toBe(
    "transfer-encoding" in headers ? undefined : "3000000",
  );
});

it("passes each encoding through byte for byte, cached or not", async () => {
  const plain = Buffer.from("text ".repeat(100));
  const bodies = { br: brotliCompressSync(plain), gzip: gzipSync(plain), identity: plain };
  site.route("/packed.css", (req, res) => {
    const [coding] = (req.headers["accept-encoding"] ?? "").split(",") as [keyof typeof bodies];
    always(coding === "identity" ? {} : { "content-encoding": coding }, bodies[coding])(req, res);
  });
  const clients = [
    ["gzip, deflate, br, zstd", "br"],
    ["gzip", "gzip"],
    ["", "identity"],
  ] as const;
  for (const [accepted, coding] of [...clients, ...clients]) {
    const response = await site.get("/packed.css", { headers: { "accept-encoding": accepted } });
    expect(response.headers["content-encoding"] ?? "identity").toBe(coding);
    expect(response.bytes).toEqual(bodies[coding]);
  }
});

it("delivers each server-sent event as it happens, and hangs up when the visitor does", async () => {
  const stream = Promise.withResolvers<ServerResponse>();
  site.route("/events", (_, res) => {
    res.writeHead(200, { "content-type": "text/event-stream" }).write("data: 1\n\n");
    stream.resolve(res);
  });
  const response = await site.open("/events");
  const events = response[Symbol.asyncIterator]();
  const origin = await stream.promise;
  expect(String((await events.next()).value)).toBe("data: 1\n\n");
  origin.write("data: 2\n\n");
  expect(String((await events.next()).value)).toBe("data: 2\n\n");
  response.destroy();
  const keepAlive = setInterval(() => origin.write(":\n\n"), 10);
  await once(origin, "close").finally(() => clearInterval(keepAlive));
});

it("carries a WebSocket both ways", async () => {
  site.origin.server.once("upgrade", (req, socket) => {
    const key = `${req.headers["sec-websocket-key"]}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`;
    const accept = createHash("sha1").update(key).digest("base64");
    const head = ["HTTP/1.1 101 Switching Protocols", "Upgrade: websocket", "Connection: Upgrade"];
    head.push(`Sec-WebSocket-Accept: ${accept}`, "Sec-WebSocket-Protocol: chat");
    socket.write(`${head.join("\r\n")}\r\n\r\n`);
    // Echoes one short text frame, unmasked, and then closes with code 1000.
    socket.once("data", (frame: Buffer) => {
      const payload = frame
        .subarray(6)
        .map((byte, index) => byte ^ frame.readUInt8(2 + (index % 4)));
      socket.end(Buffer.from([0x81, payload.length, ...payload, 0x88, 2, 0x03, 0xe8]));
    });
  });
  const socket = new WebSocket(`${site.url.replace("http", "ws")}/socket`, "chat");
  const [echo, closed] = [once(socket, "message"), once(socket, "close")];
  await once(socket, "open");
  socket.send("hello");
  expect([socket.protocol, (await echo)[0].data, (await closed)[0].code]).toEqual([
    "chat",
    "hello",
    1000,
  ]);
});

it("serves the final response of an origin that sends Early Hints first", async () => {
  site.route("/hints", (req, res) => {
    res.writeEarlyHints({ link: "</a.css>; rel=preload; as=style" });
    always({})(req, res);
  });
  expect(await site.get("/hints")).toMatchObject({ status: 200, text: "body" });
});

it("gives 502 for an origin that hangs up or speaks nonsense", async () => {
  site.route(
    "/dead",
    inTurn((req) => req.socket.destroy()),
  );
  site.route("/nonsense", (req) => req.socket.end("hello\r\n\r\n"));
  for (const path of ["/dead", "/nonsense"]) {
    expect(await site.get(path)).toMatchObject({
      status: 502,
      text: expect.stringContaining("origin server could not be reached"),
      headers: { "proxy-status": "Selvedge; error=destination_unavailable" },
    });
  }
});

it("gives one request ID to the origin, the error page and the log", async () => {
  const seen = site.route("/traced", (req) => req.socket.destroy());
  const { headers, text } = await site.get("/traced");
  const id = headers["x-request-id"];
  expect(id).toHaveLength(36);
  expect(seen[0]?.headers["x-request-id"]).toBe(id);
  expect(text).toContain(id);
  await expect.poll(() => site.logs.join()).toContain(`"origin.failed","request_id":"${id}"`);
});

it("gives 508 to a request that has been here four times", async () => {
  site.route("/loop", always({}));
  const after = async (hops: number) =>
    (await site.get("/loop", { headers: { "cdn-loop": "selvedge, ".repeat(hops) } })).status;
  expect([await after(3), await after(4)]).toEqual([200, 508]);
});

it("gives 504 to everyone who waits for a silent origin, or a stale copy", async () => {
  const stale = always({ "cache-control": "max-age=60", age: "60", etag: '"a"' });
  site.route("/silent", () => {});
  site.route(
    "/was-up",
    inTurn(stale, () => {}),
  );
  await site.get("/was-up");
  await site.set("proxy_read_timeout", 1);
  const asks = [
    site.get("/silent"),
    site.get("/silent"),
    site.get("/silent", { method: "POST", body: "a" }),
  ];
  const responses = await Promise.all([...asks, site.get("/was-up")]);
  expect(responses.map(({ status }) => status)).toEqual([504, 504, 504, 200]);
  expect(responses[3]?.cache).toBe("STALE");
});
