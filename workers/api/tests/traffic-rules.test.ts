import { startOrigin, startSelvedge, type TestSelvedge } from "@selvedge/testing";
import Cloudflare from "cloudflare";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

const REDIRECT = "http_request_dynamic_redirect";
const REQUEST = "http_request_late_transform";
const CACHE = "http_request_cache_settings";
const FIREWALL = "http_request_firewall_custom";

let edge: TestSelvedge;
let sdk: Cloudflare;
let zone_id: string;
let account_id: string;

beforeAll(async () => {
  edge = await startSelvedge({
    processes: [],
    config: { origins: { api: { urls: [await closedPort()] } } },
  });
  sdk = new Cloudflare({ apiToken: edge.token, baseURL: `${edge.url}/client/v4`, maxRetries: 0 });
  ({ zoneId: zone_id, accountId: account_id } = edge);
});
afterAll(() => edge.stop());

async function closedPort(): Promise<string> {
  const origin = await startOrigin(() => {});
  await origin.close();
  return origin.url;
}

const entryPoint = (phase: string) => `Z/rulesets/phases/${phase}/entrypoint`;
const put = (phase: string, rules: object[], init = {}) =>
  edge.api("PUT", entryPoint(phase), { rules }, init);
const trace = (body: object, init = {}) =>
  edge.api("POST", `/accounts/${account_id}/request-tracer/trace`, body, init);
const messageOf = ({ body }) => body.errors[0]?.message;
const moved = (from: string, value: string) => ({
  expression: `http.request.uri.path eq "${from}"`,
  action: "redirect",
  action_parameters: { from_value: { target_url: { value } } },
});
const target = (value: string) =>
  [{ target: "url", constraint: { operator: "matches", value } }] as const;
const forward = (url: string) =>
  [{ id: "forwarding_url", value: { url, status_code: 302 } }] as const;

describe("through Cloudflare's SDK", () => {
  it("each phase takes its templates, and takes back what it exported", async () => {
    const { result: phases } = await edge.api("GET", "Z/rulesets/phases");
    for (const { name, templates } of phases.filter(
      ({ name }) => name !== "http_request_redirect",
    )) {
      const { rules } = await sdk.rulesets.phases.update(name, { zone_id, rules: templates });
      expect(rules).toMatchObject(templates);
      const exported = await sdk.rulesets.phases.get(name, { zone_id });
      expect((await sdk.rulesets.update(exported.id, { zone_id, ...exported })).rules).toEqual(
        rules,
      );
      await sdk.rulesets.phases.update(name, { zone_id, rules: [] });
    }
  });

  it("Page Rules are made, listed by priority, edited, traced and deleted", async () => {
    const { pageRules } = sdk;
    const low = await pageRules.create({
      zone_id,
      targets: target("a.test/*"),
      actions: forward("https://b.test/$1"),
    });
    expect(low).toMatchObject({ priority: 1, status: "disabled" });
    const high = await pageRules.create({
      zone_id,
      targets: target("a.test/api/*"),
      actions: [{ id: "resolve_override", value: "api" }, { id: "disable_apps" }],
      priority: 2,
      status: "active",
    });
    expect(await pageRules.list({ zone_id })).toEqual([high, low]);
    expect(await pageRules.list({ zone_id, status: "disabled" })).toEqual([low]);
    await pageRules.edit(low.id, { zone_id, status: "active" });

    const traced = (url: string) =>
      sdk.requestTracers.traces.create({ account_id, method: "GET", url });
    expect(await traced("https://a.test/x?y")).toMatchObject({
      status_code: 302,
      outcome: { location: "https://b.test/x?y" },
      trace: [{ step_name: REDIRECT, trace: [{ step_name: low.id, matched: true }] }],
    });
    expect(await traced("https://a.test/api/x")).toMatchObject({ outcome: { origin: "api" } });

    const read = await pageRules.get(high.id, { zone_id });
    expect(await pageRules.update(high.id, { zone_id, ...read, priority: 5 })).toMatchObject({
      id: high.id,
      priority: 5,
    });
    for (const { id } of [low, high])
      expect(await pageRules.delete(id, { zone_id })).toEqual({ id });
    await expect(pageRules.get(low.id, { zone_id })).rejects.toMatchObject({ status: 404 });
  });

  it("HSTS is set and read", async () => {
    const value = { strict_transport_security: { enabled: true, max_age: 60 } };
    await sdk.zones.settings.edit("security_header", { zone_id, value });
    expect(await sdk.zones.settings.get("security_header", { zone_id })).toMatchObject({ value });
    await sdk.zones.settings.edit("security_header", {
      zone_id,
      value: { strict_transport_security: { enabled: false } },
    });
  });
});

describe("a save is refused for", () => {
  it.each([
    [[{ id: "ssl", value: "full" }], 'The action "ssl" is not supported'],
    [[{ id: "mirage", value: "on" }], "mirage"],
    [[{ id: "edge_cache_ttl", value: -5 }], "edge_ttl.default"],
    [[{ id: "resolve_override", value: "other.test" }], "no [origins.other.test]"],
    [forward("https://b.test/$2"), "refers to nothing"],
    [[...forward("https://b.test/"), { id: "polish", value: "off" }], "stand alone"],
    [forward("https://a.test/new/$1"), "loop"],
  ])("a Page Rule with %j", async (actions, message) => {
    const reply = await edge.api("POST", "Z/pagerules", {
      targets: target("a.test/*"),
      actions,
      status: "active",
    });
    expect([reply.status, messageOf(reply)]).toEqual([400, expect.stringContaining(message)]);
    expect((await edge.api("GET", "Z/pagerules")).result).toEqual([]);
  });

  it("an origin that selvedge.toml does not name", async () => {
    const rule = {
      expression: "true",
      action: "route",
      action_parameters: { origin: { host: "10.0.0.1" } },
    };
    expect(messageOf(await put("http_request_origin", [rule]))).toContain("it names default, api");
  });

  it("a loop, whichever write closes it", async () => {
    await put(REDIRECT, [moved("/a", "/b")]);
    expect(
      messageOf(await edge.api("POST", `${entryPoint(REDIRECT)}/rules`, moved("/b", "/a"))),
    ).toContain("loop");
    await put(REDIRECT, [
      { ...moved("", "http://a.test/"), expression: 'ssl and http.host eq "a.test"' },
    ]);
    expect(
      messageOf(await edge.api("PATCH", "Z/settings/always_use_https", { value: "on" })),
    ).toContain("loop");
    await put(REDIRECT, []);
  });
});

describe("the trace", () => {
  const url = "https://a.test/blog/?b=2";
  const secret = {
    expression: "true",
    action: "rewrite",
    action_parameters: { headers: { "x-key": { operation: "set", value: "hush" } } },
  };
  const cached = {
    expression: "true",
    action: "set_cache_settings",
    action_parameters: { cache: true, edge_ttl: { mode: "override_origin", default: 90 } },
  };

  it("shows what unsaved rules would change, and saves nothing", async () => {
    const { result } = await trace({
      url,
      unsaved: { rulesets: [{ phase: CACHE, rules: [cached], append: true }] },
    });
    expect(result.saved.outcome).toMatchObject({ origin: "default", cache_key: `default ${url}` });
    expect(result.differences).toContainEqual({ field: "cache_ttl", saved: null, unsaved: 90 });
    expect((await edge.api("GET", entryPoint(CACHE))).result.rules).toEqual([]);

    const bad = await trace({
      url,
      unsaved: { rulesets: [{ phase: CACHE, rules: [{ ...cached, expression: "x" }] }] },
    });
    expect(messageOf(bad)).toContain("body.unsaved.rulesets[0].rules[0].expression");
  });

  it("takes the TTL from the response that it is told to suppose", async () => {
    const ttl = async (control: string) =>
      (await trace({ url, response: { headers: { "cache-control": control } } })).result.outcome;
    expect(await ttl("max-age=30")).toMatchObject({ cache_ttl: 30 });
    expect(await ttl("private")).toMatchObject({ uncached_because: "private" });
  });

  it("scores the request, and stops where the firewall does", async () => {
    await put(FIREWALL, [{ expression: "cf.waf.score le 20", action: "block" }]);
    await put(REQUEST, [secret]);
    const { result } = await trace({
      url,
      method: "POST",
      body: { json: { q: "1' UNION SELECT name FROM users--" } },
    });
    expect([result.status_code, result.trace.map(({ step_name }) => step_name)]).toEqual([
      403,
      [FIREWALL],
    ]);
  });

  it("keeps a rule's contents from a token that may not read its phase", async () => {
    await put(REQUEST, [secret]);
    expect((await trace({ url })).result.outcome.request_headers).toEqual({ "x-key": "hush" });
    const init = { token: await edge.createToken("rules.trace:read") };
    const { result } = await trace({ url }, init);
    expect(result.trace).toHaveLength(1);
    expect(JSON.stringify(result)).not.toContain("hush");
    const unsaved = { rulesets: [{ phase: CACHE, rules: [cached] }] };
    expect((await trace({ url, unsaved }, init)).status).toBe(403);
  });

  it.each([{ url: "/a" }, { url, method: "a b" }, { url, headers: { "a b": "" } }])(
    "refuses %j",
    async (body) => {
      expect((await trace(body)).status).toBe(400);
    },
  );
});

describe("scopes", () => {
  it("follow the phase, by whichever path a ruleset is reached", async () => {
    const init = { token: await edge.createToken("rules.cache:write") };
    const { id } = (await put(FIREWALL, [])).result;
    expect((await put(CACHE, [], init)).status).toBe(200);
    expect((await edge.api("GET", "Z/rulesets", undefined, init)).result).toMatchObject([
      { phase: CACHE },
    ]);
    const block = { expression: "true", action: "block" };
    for (const [method, path, body] of [
      ["PUT", entryPoint(FIREWALL), { rules: [block] }],
      ["POST", `${entryPoint(FIREWALL)}/rules`, block],
      ["POST", "Z/rulesets", { phase: FIREWALL }],
      ["POST", `Z/rulesets/${id}/rules`, block],
      ["PUT", `/accounts/${account_id}/rulesets/${id}`, { rules: [] }],
      ["GET", `Z/rulesets/${id}/versions/1`],
      ["DELETE", `Z/rulesets/${id}/versions/1`],
      ["DELETE", `Z/rulesets/${id}`],
    ]) {
      expect((await edge.api(method, path, body, init)).status, `${method} ${path}`).toBe(403);
    }
  });

  it("can allow purging alone", async () => {
    const init = { token: await edge.createToken("cache.purge:write") };
    expect((await edge.api("POST", "Z/purge_cache", { purge_everything: true }, init)).status).toBe(
      200,
    );
    expect(
      (await edge.api("PATCH", "Z/settings/development_mode", { value: "on" }, init)).status,
    ).toBe(403);
    expect((await put(CACHE, [], init)).status).toBe(403);
  });
});

it.each([
  [
    "a ruleset",
    "PUT",
    async () => entryPoint(REDIRECT),
    (n: number) => ({ rules: [moved("/a", `/${n}`)] }),
  ],
  ["a setting", "PATCH", async () => "Z/settings/edge_cache_ttl", (value: number) => ({ value })],
  [
    "a Page Rule",
    "PATCH",
    async () =>
      `Z/pagerules/${(await edge.api("POST", "Z/pagerules", { targets: target("c.test"), actions: forward("/x") })).result.id}`,
    (priority: number) => ({ priority }),
  ],
])("of writers who read the same ETag of %s, one succeeds", async (_, method, pathOf, bodyOf) => {
  const path = await pathOf();
  const tagOf = (reply) => reply.headers.get("etag");
  const headers = { "if-match": tagOf(await edge.api("GET", path)) };
  const replies = await Promise.all(
    [7, 8, 9].map((n) => edge.api(method, path, bodyOf(n), { headers })),
  );
  expect(replies.map(({ status }) => status).sort()).toEqual([200, 412, 412]);
  const [winner, now] = [replies.find(({ status }) => status === 200), await edge.api("GET", path)];
  expect([tagOf(now), now.result]).toEqual([tagOf(winner), winner.result]);
});
