import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { buffer, text } from "node:stream/consumers";
import { startOrigin } from "@selvedge/testing";
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from "vitest";
import { always, startSite } from "./site.ts";

let site;
beforeAll(async () => {
  site = await startSite();
});
afterAll(() => site.stop());

const dial = () => connect(Number(new URL(site.url).port), "127.0.0.1");

describe("a target", () => {
  const echo = (req, res) => res.writeHead(200, { "cache-control": "max-age=60" }).end(req.url);

  it.each([
    "/t/a^b'{c}|d",
    "/t/x?sig=a^b'c&t={1}&q=%3cb%3e&r=`x`",
    "/t/x?",
    "/t/x?&&a==&",
    "/t/%7e%7E%zz%",
    "/t//a/",
  ])("%s reaches the origin as it was sent", async (target) => {
    site.route(new URL(target, site.url).pathname, echo);
    for (const method of ["GET", "GET", "POST"]) {
      expect((await site.get(target, { method })).text).toBe(target);
    }
  });

  it("is cached apart from another spelling, and purged with it", async () => {
    site.route("/spelt", echo);
    const spellings = ["/spelt?a='", "/spelt?a=%27"];
    const ask = () => Promise.all(spellings.map((target) => site.get(target)));
    await ask();
    expect(await ask()).toMatchObject(spellings.map((text) => ({ text, cache: "HIT" })));
    await site.api("POST", "Z/purge_cache", { files: [`${site.url}/spelt?a='`] });
    expect((await ask()).map(({ reason }) => reason)).toEqual(["purged", "purged"]);
  });

  it.each(["/a/../admin", "/a/%2e%2E/admin", "/a/.%2e/admin", "/a\\..\\admin"])(
    "%s means the same to the rules and to the origin",
    async (target) => {
      const rules = [
        {
          expression: 'http.request.uri.path eq "/admin" and http.referer eq "x"',
          action: "block",
        },
      ];
      await site.api("PUT", "Z/rulesets/phases/http_request_firewall_custom/entrypoint", { rules });
      site.route("/admin", (req, res) => res.end(req.url));
      expect((await site.get(target)).text).toBe("/admin");
      expect((await site.get(target, { headers: { referer: "x" } })).status).toBe(403);
    },
  );
});

describe("an upload", () => {
  it.each([
    [
      "chunked",
      "Transfer-Encoding: chunked\r\n\r\n",
      (data) => `${data.length.toString(16)}\r\n${data}\r\n`,
    ],
    ["sized", "Content-Length: 9000000\r\n\r\n", (data) => data],
  ])("that is %s and cut never looks complete to the origin", async (name, framing, frame) => {
    for (const leave of ["end", "resetAndDestroy"]) {
      const outcome = Promise.withResolvers();
      const client = dial().on("error", () => {});
      site.route(`/cut-${name}`, (req) => {
        req.once("data", () => client[leave]());
        req.on("error", () => {}).on("close", () => outcome.resolve(req.complete));
      });
      client.write(
        `PUT /cut-${name} HTTP/1.1\r\nHost: a\r\n${framing}${frame("x".repeat(300_000))}`,
      );
      expect(await outcome.promise).toBe(false);
    }
  });

  const refusals = {
    "and reads on": (_, res) => res.writeHead(401, { "www-authenticate": "Basic" }).end("no"),
    "and hangs up": (req) =>
      req.socket.end("HTTP/1.1 401 No\r\nContent-Length: 2\r\n\r\nno", () => req.socket.destroy()),
    "with no body, and stops reading": (req) => {
      req.socket.pause().write("HTTP/1.1 401 No\r\nContent-Length: 0\r\n\r\n");
    },
  };
  it.each(Object.entries(refusals))(
    "gets the 401 of an origin that answers early %s",
    async (_, refuse) => {
      site.route("/refused", refuse);
      // Like many clients, this one reads nothing until it has sent all.
      const client = dial().pause();
      client.write("PUT /refused HTTP/1.1\r\nHost: a\r\nContent-Length: 30000000\r\n\r\n");
      const failure = await new Promise((done) =>
        client.on("error", done).write(Buffer.alloc(30_000_000), done),
      );
      expect(failure).toBeFalsy();
      expect(String((await once(client.resume(), "data"))[0])).toMatch(/^HTTP\/1.1 401/);
      client.destroy();
    },
  );

  it("gets an early refusal without having to send the rest", async () => {
    site.route("/early", refusals["and reads on"]);
    const put = request(`${site.url}/early`, {
      method: "PUT",
      headers: { "content-length": 30_000_000 },
    });
    put.on("error", () => {}).write(Buffer.alloc(300_000));
    const [response] = await once(put, "response");
    expect([response.statusCode, await text(response)]).toEqual([401, "no"]);
    put.destroy();
  });
});

describe("a POST", () => {
  it("never meets a connection that the origin is closing", async () => {
    const used = new WeakSet();
    site.route("/closing", async (req, res) => {
      if (used.has(req.socket)) return void req.socket.destroy();
      used.add(req.socket);
      res.end(await buffer(req));
    });
    for (const body of ["a", "b", "c"]) {
      await site.get("/closing");
      expect((await site.get("/closing", { method: "POST", body })).text).toBe(body);
    }
  });

  it("is not sent again once the origin may have acted", async () => {
    const seen = site.route("/once", (req) => req.resume().on("end", () => req.socket.destroy()));
    expect((await site.get("/once", { method: "POST", body: "a" })).status).toBe(502);
    expect(seen).toHaveLength(1);
  });
});

it("keeps an origin's redirect from http to https", async () => {
  const headers = { host: "www.example.com" };
  for (const host of [headers.host, new URL(site.origin.url).host]) {
    site.route("/secure", always({ location: `https://${host}/secure?a='` }, "", 302));
    expect((await site.get("/secure", { headers })).headers.location).toBe(
      "https://www.example.com/secure?a='",
    );
  }
});

it.each([
  ["origin", (origin) => origin.host],
  ["app.internal:8000", () => "app.internal:8000"],
])(
  "sends the Host that origin_host = %s asks for, in Destination too",
  async (origin_host, expected) => {
    const origin = await startOrigin(({ headers }, res) =>
      res.end(`${headers.host} ${headers.destination}`),
    );
    onTestFinished(() => Promise.all([origin.close(), site.reload({})]));
    await site.reload({ origin: `${origin.url}/base`, origin_host });
    const host = expected(new URL(origin.url));
    for (const method of ["GET", "MOVE"]) {
      const { text } = await site.get("/a", { method, headers: { destination: `${site.url}/b^` } });
      expect(text).toBe(`${host} http://${host}/base/b^`);
    }
  },
);

describe("hosts", () => {
  const PATHS = ["/", "/client/v4/zones", "/_edge/", "/__down?bytes=1"];
  async function whoAnswers(host) {
    const headers = { host, authorization: `Bearer ${site.token}` };
    const responses = await Promise.all(PATHS.map((path) => site.get(path, { headers })));
    return responses.map(({ status, text }) => (text === "no such route" ? "site" : status));
  }
  const hosts = ["example.com", "*.example.com"];

  it("keep the dashboard off the site's origin, and refuse other names", async () => {
    await site.reload({ hosts });
    expect(await whoAnswers("www.example.com")).toEqual(["site", 200, 403, 200]);
    expect(await whoAnswers("badexample.com")).toEqual([421, 421, 421, 421]);
    expect(await whoAnswers("localhost")).toEqual([421, 200, 200, 200]);
    expect((await site.get("/_edge/health", { headers: { host: "other" } })).status).not.toBe(421);
  });

  it("leave the API's paths to the site when admin_hosts names another", async () => {
    await site.reload({ hosts, admin_hosts: ["edge.example.net"], speedtest: { enabled: false } });
    expect(await whoAnswers("example.com")).toEqual(["site", "site", 403, "site"]);
    expect(await whoAnswers("edge.example.net")).toEqual([421, 200, 200, 421]);
    expect((await site.get("/_edge/speed", { headers: { host: "example.com" } })).status).toBe(404);
  });

  it("are required beyond loopback", async () => {
    await expect(startSite({ config: { host: "0.0.0.0" } })).rejects.toThrow(/^hosts: /);
  });
});
