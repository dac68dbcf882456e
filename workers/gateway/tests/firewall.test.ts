import { connect } from "node:net";
import { buffer } from "node:stream/consumers";
import { startOrigin, startSelvedge, type TestOrigin, type TestSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, beforeEach, describe, expect, it } from "vitest";

const CUSTOM = "http_request_firewall_custom";
const RATE = "http_ratelimit";
const CACHE = "http_request_cache_settings";
const INJECTION = encodeURIComponent("1' UNION SELECT name, password FROM users--");
const EVENTUALLY = { interval: 200 };

let origin: TestOrigin;
let edge: TestSelvedge;
let originRequests = 0;

beforeAll(async () => {
  origin = await startOrigin(async (request, response) => {
    originRequests++;
    const query = new URL(request.url ?? "", "http://origin").searchParams;
    response.writeHead(Number(query.get("status") ?? 200), { "x-cost": query.get("cost") ?? "" });
    response.end(request.method === "POST" ? await buffer(request) : "origin");
  });
  const config = { client_ip_header: "x-test-ip" };
  edge = await startSelvedge({ origin: origin.url, config, processes: ["analytics"] });
});
afterAll(() => Promise.all([edge.stop(), origin.close()]));
beforeEach(() => Promise.all([setRules(CUSTOM), setRules(RATE), setRules(CACHE)]));

async function setRules(phase: string, ...rules: object[]) {
  const reply = await edge.api("PUT", `Z/rulesets/phases/${phase}/entrypoint`, { rules });
  expect(reply.body.errors).toEqual([]);
  return reply.result;
}

const block = (expression: string) => ({ action: "block", expression });
const from = (ip: string) => ({ headers: { "x-test-ip": ip } });

function limit(requests: number | undefined, settings: object = {}, expression = "true") {
  const ratelimit = { characteristics: ["cf.colo.id", "ip.src"], period: 3600, ...settings };
  return { ...block(expression), ratelimit: { requests_per_period: requests, ...ratelimit } };
}

async function visit(path: string, init?: RequestInit) {
  const response = await fetch(edge.url + path, init);
  return { status: response.status, headers: response.headers, text: await response.text() };
}

async function statuses(...visits: (string | RequestInit)[]): Promise<number[]> {
  const seen = [];
  for (const each of visits) {
    seen.push((await (typeof each === "string" ? visit(each) : visit("/", each))).status);
  }
  return seen;
}

async function events(path: string) {
  const filter = encodeURIComponent(`path=${path}`);
  return (await edge.api("GET", `Z/analytics/firewall/events?filter=${filter}`)).result.rows;
}

describe("firewall rules", () => {
  it("are not needed for an attack to be logged, and it is let through", async () => {
    expect(await statuses("/new?q=O'Brien", `/new?q=${INJECTION}`)).toEqual([200, 200]);
    await expect
      .poll(() => events("/new"), EVENTUALLY)
      .toMatchObject([{ action: "log", source: "firewallManaged", attackSource: "query:q" }]);
  });

  it("block on the score, before the origin, under an ID that finds the event", async () => {
    const { rules } = await setRules(CUSTOM, block("cf.waf.score le 20"));
    const before = originRequests;
    const blocked = await visit(`/scored?q=${INJECTION}`);
    const form = { method: "POST", body: new URLSearchParams(`q=${INJECTION}`) };
    expect([blocked.status, ...(await statuses(form))]).toEqual([403, 403]);
    expect(originRequests).toBe(before);
    expect(await statuses("/scored?q=select+a+table+for+two")).toEqual([200]);

    const requestId = blocked.headers.get("x-request-id");
    expect(blocked.text).toContain(requestId);
    await expect
      .poll(() => events("/scored"), EVENTUALLY)
      .toMatchObject([{ action: "block", ruleId: rules[0].id, requestId, attackClass: "attack" }]);
  });

  it("hold for every spelling of a path, and for a cached one", async () => {
    await statuses("/private/a.css", "/private/a.css");
    await setRules(CUSTOM, block('starts_with(http.request.uri.path, "/private/")'));
    const spellings = [
      "/private/a.css",
      "//private//a.css",
      "/%70rivate/a.css",
      "/x/%2e%2e/private/",
    ];
    expect(await statuses(...spellings, "/privately")).toEqual([403, 403, 403, 403, 200]);
  });

  it("run in order: log goes on, skip stops, and a disabled rule does nothing", async () => {
    const response = { status_code: 418, content: '{"no":1}', content_type: "application/json" };
    await setRules(
      CUSTOM,
      { ...block("true"), enabled: false },
      { action: "log", expression: "true" },
      {
        action: "skip",
        expression: "ip.src in {192.0.2.0/24}",
        action_parameters: { ruleset: "current", phases: [RATE] },
        logging: { enabled: false },
      },
      { ...block("true"), action_parameters: { response } },
    );
    await setRules(RATE, limit(1));
    const office = from("192.0.2.9");
    expect(await statuses(office, office)).toEqual([200, 200]);
    await visit("/ordered", office);
    expect(await visit("/ordered")).toMatchObject({ status: 418, text: response.content });
    const actions = async () =>
      (await events("/ordered")).map((row: { action: string }) => row.action).sort();
    await expect.poll(actions, EVENTUALLY).toEqual(["block", "log", "log"]);
  });

  it("follow a list as it changes", async () => {
    const lists = `/accounts/${edge.accountId}/rules/lists`;
    const { result: list } = await edge.api("POST", lists, { name: "banned", kind: "ip" });
    await setRules(CUSTOM, block("ip.src in $banned"));
    expect(await statuses(from("2001:db8::7"))).toEqual([200]);
    await edge.api("POST", `${lists}/${list.id}/items`, [{ ip: "2001:db8::/32" }]);
    expect(await statuses(from("2001:db8::7"), from("2001:db9::7"))).toEqual([403, 200]);
  });

  it("read a body, which still reaches the origin whole", async () => {
    await setRules(CUSTOM, block('http.request.body.raw contains "forbidden"'));
    const post = (body: string) => ({ method: "POST", body: new Blob([body], { type: "x/y" }) });
    const large = "word ".repeat(100_000);
    expect(await statuses(post("a forbidden word"))).toEqual([403]);
    expect((await visit("/", post(large))).text === large).toBe(true);
    await setRules(CUSTOM, block("http.request.body.truncated"));
    expect(await statuses({ method: "POST", body: large }, post("small"))).toEqual([403, 200]);
  });

  it("cannot lock the admin out", async () => {
    await setRules(CUSTOM, block("true"));
    await setRules(RATE, limit(1));
    const paths = ["/", "/_edge/image/width=9/a.png", "/_edge/", "/_edge/"];
    expect(await statuses(...paths)).toEqual([403, 403, 200, 200]);
    await setRules(CUSTOM);
    expect(await statuses("/")).toEqual([200]);
  });
});

describe("cache rules", () => {
  it("all apply, the later over the earlier", async () => {
    const rule = (expression: string, action_parameters: object) => ({
      action: "set_cache_settings",
      expression,
      action_parameters,
    });
    await setRules(
      CACHE,
      rule("true", { cache: true }),
      rule("true", { edge_ttl: { mode: "override_origin", default: 600 } }),
      rule('http.cookie contains "session="', { cache: false }),
    );
    const status = async (init?: RequestInit) =>
      (await visit("/page", init)).headers.get("cf-cache-status");
    await expect.poll(status, EVENTUALLY).toBe("HIT");
    expect(await status({ headers: { cookie: "session=1" } })).toMatch(/BYPASS|DYNAMIC/);
  });
});

describe("rate limits", () => {
  it("answer 429 with Retry-After to the one client, on the matching paths", async () => {
    const login = 'http.request.uri.path eq "/login"';
    await setRules(RATE, limit(2, { mitigation_timeout: 7200 }, login));
    expect(await statuses("/login", "/", "/login")).toEqual([200, 200, 200]);
    const refused = await visit("/login");
    expect([refused.status, refused.headers.get("retry-after")]).toEqual([429, "7200"]);
    expect([(await visit("/login", from("192.0.2.1"))).status, ...(await statuses("/"))]).toEqual([
      200, 200,
    ]);
    await expect
      .poll(() => events("/login"), EVENTUALLY)
      .toMatchObject([{ action: "block", source: "ratelimit" }]);
  });

  it("let exactly the limit through a burst", async () => {
    await setRules(RATE, limit(10));
    const replies = await Promise.all(Array.from({ length: 40 }, () => visit("/")));
    expect(replies.filter(({ status }) => status === 200)).toHaveLength(10);
  });

  it("let a client back when the period has passed", async () => {
    await setRules(RATE, limit(1, { period: 1 }));
    await expect.poll(() => statuses("/", "/"), EVENTUALLY).toContain(429);
    await expect.poll(() => statuses("/"), EVENTUALLY).toEqual([200]);
  });

  it("cannot be dodged with a header, or from elsewhere in an IPv6 /64", async () => {
    await setRules(RATE, limit(1));
    const claims = ["cf-connecting-ip", "x-forwarded-for", "x-real-ip", "true-client-ip"].map(
      (name, n) => ({ headers: { [name]: `198.51.100.${n}` } }),
    );
    expect(await statuses("/", ...claims)).toEqual([200, 429, 429, 429, 429]);
    const addresses = ["2001:db8::1", "2001:db8::ffff:2", "2001:db8:0:1::1"];
    expect(await statuses(...addresses.map(from))).toEqual([200, 429, 200]);
  });

  it("count by a header, however long, and tell a missing one from an empty one", async () => {
    await setRules(RATE, limit(1, { characteristics: ['http.request.headers["x-key"]'] }));
    const key = (value: string) => ({ headers: { "x-key": value } });
    const [a, b] = [key(`${"k".repeat(4000)}a`), key(`${"k".repeat(4000)}b`)];
    expect(await statuses(a, b, a, key(""), "/", "/")).toEqual([200, 200, 429, 200, 200, 429]);
  });

  it("count failures only, with a counting expression on the response", async () => {
    await setRules(RATE, limit(1, { counting_expression: "http.response.code eq 401" }));
    const failure = "/?status=401";
    expect(await statuses("/", "/", failure, "/", failure, "/")).toEqual([
      200, 200, 401, 200, 401, 429,
    ]);
  });

  it("count one path and guard another", async () => {
    const counting_expression = 'http.request.uri.path eq "/a"';
    await setRules(RATE, limit(1, { counting_expression }, 'http.request.uri.path eq "/b"'));
    expect(await statuses("/b", "/b", "/a", "/a", "/a", "/b")).toEqual([
      200, 200, 200, 200, 200, 429,
    ]);
  });

  it("count the cost that the origin names", async () => {
    await setRules(
      RATE,
      limit(undefined, { score_per_period: 100, score_response_header_name: "x-cost" }),
    );
    const costs = [60, "much", -50, 40, 1, 1].map((cost) => `/?cost=${cost}`);
    expect(await statuses(...costs)).toEqual([200, 200, 200, 200, 200, 429]);
  });

  it("can leave cache hits uncounted", async () => {
    const status = async () => (await visit("/hit.css")).headers.get("cf-cache-status");
    await expect.poll(status, EVENTUALLY).toBe("HIT");
    await setRules(RATE, limit(1, { requests_to_origin: true }));
    const hit = "/hit.css";
    expect(await statuses(hit, hit, hit, "/", "/", "/")).toEqual([200, 200, 200, 200, 200, 429]);
  });

  it("only log when told to, and release their clients when edited", async () => {
    await setRules(RATE, { ...limit(1), action: "log" });
    expect(await statuses("/watched", "/watched")).toEqual([200, 200]);
    await expect.poll(() => events("/watched"), EVENTUALLY).toMatchObject([{ action: "log" }]);

    const { id, rules } = await setRules(RATE, limit(1));
    await setRules(RATE, ...rules);
    expect(await statuses("/", "/")).toEqual([200, 429]);
    await edge.api("PATCH", `Z/rulesets/${id}/rules/${rules[0].id}`, { description: "Edited" });
    expect(await statuses("/")).toEqual([200]);
  });
});

it("rules and a rate limit's mitigation survive a restart", async () => {
  await setRules(CUSTOM, block('http.request.uri.path eq "/closed"'));
  const failures = { counting_expression: "http.response.code eq 401" };
  await setRules(
    RATE,
    limit(50, { mitigation_timeout: 7200 }, 'http.request.uri.path eq "/"'),
    limit(1, failures, 'http.request.uri.path eq "/login"'),
  );
  await Promise.all(Array.from({ length: 51 }, () => visit("/")));
  await statuses("/login?status=401", "/login?status=401");
  await edge.restart();
  expect(await statuses("/closed")).toEqual([403]);
  // The new isolate hears of the mitigation in the answer to its first report. Had it started one
  // of its own instead, it would have let the whole limit through again.
  const before = originRequests;
  await expect.poll(() => statuses("/"), { timeout: 40_000, interval: 1000 }).toEqual([429]);
  expect(originRequests - before).toBeLessThan(50);
  // It also hears of a client that it has counted nothing for.
  await expect.poll(() => statuses("/login"), EVENTUALLY).toEqual([429]);
});

it.each([
  ["image/png", "x"],
  ["text/plain", "word "],
])(
  "reads a blocked %s upload to its end, so that the sender sees the refusal",
  async (type, unit) => {
    await setRules(CUSTOM, block('http.request.method eq "POST"'));
    const body = unit.repeat(400_000 / unit.length);
    const socket = connect(Number(new URL(edge.url).port), "127.0.0.1");
    const fields = `Host: a\r\nContent-Type: ${type}\r\nContent-Length: ${body.length}`;
    socket.write(`POST / HTTP/1.1\r\n${fields}\r\n\r\n${body}`);
    socket.write("GET / HTTP/1.1\r\nHost: a\r\n\r\n");
    const statuses = [];
    for await (const chunk of socket) {
      statuses.push(...(String(chunk).match(/(?<=HTTP\/1.1 )\d+/g) ?? []));
      if (statuses.length === 2) break;
    }
    expect(statuses).toEqual(["403", "200"]);
  },
);
