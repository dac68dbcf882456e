import { sharedPath, startSelvedge, type TestSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { type Agent, connectAgent } from "./agent.ts";
import { startMockApi } from "./mock-api.ts";

const mock = await startMockApi();
let selvedge: TestSelvedge;
let agent: Agent;

beforeAll(async () => {
  const api = (name: string) => [
    name,
    { spec: sharedPath("data/openapi", `${name}.json`), base_url: mock.url },
  ];
  selvedge = await startSelvedge({
    processes: ["mcp", "sandbox"],
    config: {
      default_api: "cloudflare",
      apis: Object.fromEntries(["cloudflare", "stripe", "xero"].map(api)),
      codemode: { timeout_ms: 50_000 },
    },
  });
  agent = await connectAgent(selvedge.url, selvedge.token);
});
afterAll(() => Promise.all([selvedge?.stop(), mock.close()]));

test("lists Cloudflare's zone ruleset and WAF operations", async () => {
  const found = await agent.find(`async () => {
    const found = [];
    for (const [path, methods] of Object.entries(spec.paths)) {
      if (!path.includes("/zones/") || !/firewall\\/waf|rulesets/.test(path)) continue;
      for (const [method, op] of Object.entries(methods)) found.push([method, path, op.summary]);
    }
    return found;
  }`);
  expect(found).toContainEqual(["get", "/zones/{zone_id}/rulesets", "List zone rulesets"]);
  expect(found).toContainEqual([
    "get",
    "/zones/{zone_id}/firewall/waf/packages/{package_id}/groups",
    expect.any(String),
  ]);
});

test("reads the ruleset phases out of a response schema", async () => {
  const phases = await agent.find(`async () => {
    const { schema } = spec.paths["/zones/{zone_id}/rulesets"].get.responses["200"].content["application/json"];
    return schema.allOf[1].properties.result.items.allOf[1].properties.phase.enum;
  }`);
  expect(phases).toEqual(expect.arrayContaining(["ddos_l7", "http_request_firewall_managed"]));
});

test("finds the zones, though half of all paths have that word", async () => {
  expect(await agent.find('spec.search("list zones")[0].path')).toBe("/zones");
});

test("pages through a mock of Cloudflare's API in one call", async () => {
  const ids = await agent.run(`async () => {
    const ids = [];
    for (let page = 1; ; page++) {
      const { result, result_info } = await cloudflare.request({ method: "GET", path: "/zones", query: { page } });
      ids.push(...result.map((zone) => zone.id));
      if (page === result_info.total_pages) return ids;
    }
  }`);
  expect(ids).toEqual(["a1", "b1", "a2", "b2", "a3", "b3"]);
});

test("a repeated $ref is no cycle, and a true one is cut to valid JSON", async () => {
  expect((await agent.search('spec.paths["/zones/{zone_id}/dns_records"].get')).text).not.toMatch(
    /\$circular|\$ref/,
  );
  const { value, text, notes } = await agent.search("specs.stripe.components.schemas.file");
  expect(value.properties.object.enum).toEqual(["file"]);
  expect(text).toContain('{"$circular":"#/components/schemas/file"}');
  expect(notes).toContain("contains itself");
});

test("Stripe gets forms and bracketed queries without being asked", async () => {
  await agent.execute(`apis.stripe.request({ method: "POST", path: "/v1/customers",
    body: { metadata: { a: 1 }, preferred_locales: ["en"] } })`);
  expect(decodeURIComponent(String(mock.seen.at(-1)?.body))).toBe(
    "metadata[a]=1&preferred_locales[0]=en",
  );
  await agent.execute(
    'apis.stripe.request({ path: "/v1/customers", query: { created: { gt: 5 } } })',
  );
  expect(decodeURIComponent(mock.seen.at(-1)?.url ?? "")).toBe("/v1/customers?created[gt]=5");
});

test("Xero's path item parameters show on its operations", async () => {
  expect(await agent.find('specs.xero.describe("GET", "/Invoices")')).toContain(
    "headers: {'xero-tenant-id': string",
  );
});

test("every operation of every API has a signature of bounded size", async () => {
  const longest = await agent.find(`Math.max(...Object.values(specs).flatMap((one) =>
    Object.entries(one.paths).flatMap(([path, item]) => Object.keys(item).map((m) => one.describe(m, path).length))))`);
  expect(longest).toBeLessThan(12_000);
});
