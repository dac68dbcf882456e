import { once } from "node:events";
import { get } from "node:http";
import { startSelvedge, type TestSelvedge } from "@selvedge/testing";
import Cloudflare from "cloudflare";
import { afterAll, beforeAll, expect, it } from "vitest";

const PHASE = "http_request_redirect";

let edge: TestSelvedge;
let sdk: Cloudflare;
let account_id: string;
let list_id: string;

const ruleFor = (name: string, key = "http.request.full_uri", condition = "") =>
  ({
    expression: `${condition}${key} in $${name}`,
    action: "redirect",
    action_parameters: { from_list: { name, key } },
  }) as const;

const enable = (...rules: ReturnType<typeof ruleFor>[]) =>
  sdk.rulesets.phases.update(PHASE, { account_id, rules });

const setRules = (phase: string, rules: object[]) =>
  edge.api("PUT", `Z/rulesets/phases/${phase}/entrypoint`, { rules });

async function listOf(name: string, redirects: Cloudflare.Rules.Redirect[]): Promise<string> {
  const { id } = await sdk.rules.lists.create({ account_id, name, kind: "redirect" });
  const body = redirects.map((redirect) => ({ redirect }));
  await sdk.rules.lists.items.update(id, { account_id, body });
  return id;
}

/** Sends the path as it is written. */
async function visit(path: string, host = "example.com", headers = {}): Promise<string> {
  const [response] = await once(get(edge.url, { path, headers: { host, ...headers } }), "response");
  response.resume();
  expect(response.headers["set-cookie"]).toBeUndefined();
  return `${response.statusCode} ${response.headers.location ?? ""}`.trim();
}

beforeAll(async () => {
  const hosts = ["127.0.0.1", "example.com", "*.example.com"];
  edge = await startSelvedge({ processes: [], config: { hosts } });
  sdk = new Cloudflare({ apiToken: edge.token, baseURL: `${edge.url}/client/v4`, maxRetries: 0 });
  account_id = edge.accountId;
  list_id = await listOf("moved", [
    {
      source_url: "example.com/about",
      target_url: "/team",
      status_code: 307,
      include_subdomains: true,
      preserve_query_string: true,
    },
    { source_url: "example.com/old/", target_url: "/", subpath_matching: true },
    { source_url: "https://example.com/secure", target_url: "/team" },
    { source_url: "example.com/_edge/health", target_url: "/team" },
    ...Array.from({ length: 5000 }, (_, n) => ({
      source_url: `example.com/p/${n}`,
      target_url: `https://example.net/${n}`,
    })),
  ]);
});
afterAll(() => edge.stop());

it("redirects once a rule turns the list on, with each option", async () => {
  expect(await visit("/p/4999")).toBe("200");
  const ruleset = { account_id, name: "Redirects", kind: "root", phase: PHASE } as const;
  expect(await sdk.rulesets.create({ ...ruleset, rules: [ruleFor("moved")] })).toMatchObject({
    kind: "root",
  });

  expect(await visit("/p/4999?a=b")).toBe("301 https://example.net/4999");
  expect(await visit("/%61bout?a=b", "a.b.example.com")).toBe("307 /team?a=b");
  expect(await visit("/old/a/b")).toBe("301 /a/b");
  for (const path of ["/p/5000", "/about/us", "/secure"]) expect(await visit(path)).toBe("200");
  expect(await visit("/p/1", "www.example.com")).toBe("200");
  expect(await visit("/_edge/health")).not.toContain("/team");

  const { result } = await sdk.rules.lists.items.list(list_id, { account_id, search: "/old/" });
  expect(result).toMatchObject([
    { redirect: { source_url: "example.com/old/", status_code: 301, preserve_path_suffix: true } },
  ]);
  await expect(sdk.rules.lists.delete(list_id, { account_id })).rejects.toThrow("uses this list");
});

it.each(["http.request.full_uri", "raw.http.request.full_uri"])(
  "by %s, keeps what a visitor sends inside the target's path",
  async (key) => {
    await enable(ruleFor("moved", key));
    for (const path of ["/old//evil.example", "/old/\\evil.example", "/old/x/..//evil.example"]) {
      expect(await visit(path)).toBe("301 /evil.example");
    }
    expect(await visit("/old/%0d%0aSet-Cookie:a=b")).toBe("301 /%0D%0ASet-Cookie:a=b");
    expect(await visit("/about?%0d%0aSet-Cookie:a=b")).toMatch(/^307 \/team\?%0d%0aSet/i);
  },
);

it("follows each change at once, and the trace agrees", async () => {
  await enable(ruleFor("moved"));
  const { items } = sdk.rules.lists;
  const redirect = {
    source_url: "example.com/p/7",
    target_url: "/seven",
    status_code: 308,
  } as const;
  await items.create(list_id, { account_id, body: [{ redirect }] });
  expect(await visit("/p/7")).toBe("308 /seven");
  const traced = await edge.api("POST", `/accounts/${account_id}/request-tracer/trace`, {
    url: "https://example.com/p/8",
  });
  expect(JSON.stringify(traced.result.outcome)).toContain("https://example.net/8");

  const [{ id }] = (await items.list(list_id, { account_id, search: "/seven" })).result;
  await items.delete(list_id, { account_id, items: [{ id }] });
  expect(await visit("/p/7")).toBe("200");
});

it("takes the first rule that has the URL, after rewrites and the firewall", async () => {
  await listOf("french", [{ source_url: "example.com/p/1", target_url: "/un" }]);
  await enable(ruleFor("french", undefined, 'http.user_agent eq "fr" and '), ruleFor("moved"));
  await setRules("http_request_firewall_custom", [
    { action: "block", expression: 'http.request.uri.path eq "/p/3"' },
  ]);
  await setRules("http_request_transform", [
    {
      action: "rewrite",
      expression: 'http.request.uri.path eq "/alias"',
      action_parameters: { uri: { path: { value: "/p/4" } } },
    },
  ]);
  const french = { "user-agent": "fr" };
  expect(await visit("/p/1", undefined, french)).toBe("301 /un");
  expect(await visit("/p/2", undefined, french)).toBe("301 https://example.net/2");
  expect(await visit("/p/1")).toBe("301 https://example.net/1");
  expect(await visit("/p/3")).toBe("403");
  expect(await visit("/alias")).toBe("301 https://example.net/4");
});

it("refuses a rule that loops through a list, or names one of another kind", async () => {
  const back = {
    action: "redirect",
    expression: 'http.host eq "example.com" and http.request.uri.path eq "/team"',
    action_parameters: { from_value: { target_url: { value: "/about" } } },
  };
  const { body } = await setRules("http_request_dynamic_redirect", [back]);
  expect(body.errors[0].message).toContain("loop");

  await sdk.rules.lists.create({ account_id, name: "hosts", kind: "hostname" });
  await expect(enable(ruleFor("hosts"))).rejects.toThrow("no list of redirects");
});

it("refuses a loop through two lists, whether a rule or an item closes it", async () => {
  await listOf("there", [{ source_url: "example.com/ping", target_url: "/pong" }]);
  const id = await listOf("back", [{ source_url: "example.com/pong", target_url: "/ping" }]);
  const rules = [ruleFor("moved"), ruleFor("there"), ruleFor("back")];
  await expect(enable(...rules)).rejects.toThrow(/loop: \S+p[io]ng → \S+p[io]ng/);

  await sdk.rules.lists.items.update(id, { account_id, body: [] });
  await enable(...rules);
  const body = [{ redirect: { source_url: "example.com/pong", target_url: "/ping" } }];
  await expect(sdk.rules.lists.items.create(id, { account_id, body })).rejects.toThrow("loop");
  expect([await visit("/ping"), await visit("/pong")]).toEqual(["301 /pong", "200"]);
});

it("refuses a loop between an item of a long list and a rule that does not name it", async () => {
  const toBare = {
    action: "redirect",
    expression: 'http.host eq "www.example.com"',
    action_parameters: {
      from_value: {
        target_url: { expression: 'concat("https://example.com", http.request.uri.path)' },
      },
    },
  };
  const toWww = (n: number) => ({
    source_url: `example.com/shop/${n}`,
    target_url: `https://www.example.com/shop/${n}`,
  });
  const id = await listOf(
    "shop",
    Array.from({ length: 1200 }, (_, n) => toWww(n)),
  );
  await enable(ruleFor("shop"));
  const { body } = await setRules("http_request_dynamic_redirect", [toBare]);
  expect(body.errors[0].message).toContain("loop");

  await sdk.rules.lists.items.update(id, { account_id, body: [] });
  expect((await setRules("http_request_dynamic_redirect", [toBare])).status).toBe(200);
  const adding = sdk.rules.lists.items.create(id, { account_id, body: [{ redirect: toWww(1) }] });
  await expect(adding).rejects.toThrow("loop");
});
