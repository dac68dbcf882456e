import { afterAll, beforeAll, beforeEach, describe, expect, it, vi } from "vitest";
import { type Site, startSite } from "./site.ts";

const RULES = "Z/rulesets/phases/http_request_firewall_custom/entrypoint";
const BLOCK_ATTACKS = { action: "block", expression: "cf.waf.score le 20" };
const SQLI = "1' UNION SELECT name FROM users--";
const XSS = "<script>alert(1)</script>";
/** The test origin has no routes, so this is the status of a request that reached it. */
const PASSED = 404;
const EVENTUALLY = { interval: 200 };

let site: Site;

beforeAll(async () => {
  site = await startSite({ config: { client_ip_header: "x-test-ip" }, processes: ["analytics"] });
});
afterAll(() => site.stop());
beforeEach(() => Promise.all([setRules(), site.set("firewall_event_details", "off")]));

const setRules = (...rules: object[]) => site.api("PUT", RULES, { rules });

async function submit(path: string, fields: Record<string, string>, headers = {}) {
  const body = String(new URLSearchParams(fields));
  const type = { "content-type": "application/x-www-form-urlencoded" };
  return (await site.get(path, { method: "POST", body, headers: { ...type, ...headers } })).status;
}

async function eventAt(path: string) {
  const read = async () =>
    (
      await site.api(
        "GET",
        `Z/analytics/firewall/events?filter=${encodeURIComponent(`path=${path}`)}`,
      )
    ).result.rows[0];
  await expect.poll(read, EVENTUALLY).toBeDefined();
  return read();
}

const decide = ({ requestId }, decision: string, query = "") =>
  site.api("POST", `Z/waf/events/${requestId}/decisions${query}`, { decision });

async function withScopes(scopes: string[], method: string, path: string, body?: object) {
  return site.api(method, path, body, { token: await site.createToken(...scopes) });
}

describe("details", () => {
  it("are not recorded until they are turned on", async () => {
    await submit("/quiet", { q: SQLI });
    const event = await eventAt("/quiet");
    expect(event).toMatchObject({ attackSource: "form:q", clientIp: "", excerpt: "" });
    expect((await decide(event, "block_sender")).body.errors[0].message).toContain(
      "firewall_event_details",
    );
  });

  it("say who sent what, hide secrets, need the firewall's scope and can be erased", async () => {
    await site.set("firewall_event_details", "on");
    await submit("/told", { q: SQLI }, { "x-test-ip": "192.0.2.7" });
    await submit("/secret", { password: `hunter${SQLI}` });
    expect(await eventAt("/told")).toMatchObject({ clientIp: "192.0.2.7", excerpt: SQLI });
    expect(await eventAt("/secret")).toMatchObject({ excerpt: "[masked]" });

    const seen = await withScopes(["analytics:read"], "GET", "Z/analytics/firewall/events");
    expect(JSON.stringify(seen.result.rows)).toMatch(/\/told/);
    expect(JSON.stringify(seen.result.rows)).not.toMatch(/192\.0\.2\.7|UNION/);
    await site.api("DELETE", "Z/waf/event_details");
    expect(await eventAt("/told")).toMatchObject({ clientIp: "", excerpt: "" });
  });
});

describe("one step from an event", () => {
  it("blocks the sender", async () => {
    await site.set("firewall_event_details", "on");
    await submit("/first", { q: SQLI }, { "x-test-ip": "2001:db8::1" });
    await submit("/second", { q: SQLI }, { "x-test-ip": "192.0.2.9" });
    const from = (ip: string) => submit("/", {}, { "x-test-ip": ip });

    await decide(await eventAt("/first"), "block_sender", "?dry_run=true");
    expect(await from("2001:db8::1")).toBe(PASSED);
    for (const path of ["/first", "/second", "/second"])
      expect((await decide(await eventAt(path), "block_sender")).status).toBe(200);
    expect([await from("2001:db8::2"), await from("192.0.2.9"), await from("192.0.2.10")]).toEqual([
      403,
      403,
      PASSED,
    ]);
    expect((await site.api("GET", RULES)).result.rules).toHaveLength(1);
  });

  it("blocks attacks on that path", async () => {
    await submit("/search", { q: SQLI });
    await decide(await eventAt("/search"), "block_requests");
    const statuses = [
      await submit("//search", { q: XSS }),
      await submit("/search", { q: "shoes" }),
      await submit("/other", { q: SQLI }),
    ];
    expect(statuses).toEqual([403, PASSED, PASSED]);
  });

  it("blocks a harmless-looking request by its path and agent, whatever those hold", async () => {
    await setRules({ action: "log", expression: "true" });
    const agent = { "user-agent": 'Bot") or (true \\' };
    await submit("/a.b*/7", {}, agent);
    await decide(await eventAt("/a.b*/7"), "block_requests");
    const statuses = [
      await submit("/a.b*/8", {}, agent),
      await submit("/axb/8", {}, agent),
      await submit("/a.b*/7", {}),
    ];
    expect(statuses).toEqual([403, PASSED, PASSED]);
  });

  it("excepts that field on that path, and still scores the rest", async () => {
    await setRules(BLOCK_ATTACKS);
    expect(await submit("/posts/1/edit", { content: XSS })).toBe(403);
    await decide(await eventAt("/posts/1/edit"), "except_field");
    expect(await submit("/posts/2/edit", { content: XSS, title: "Hello" })).toBe(PASSED);
    expect(await submit("/posts/2/edit", { content: XSS, title: SQLI })).toBe(403);
    expect(await submit("/posts/add/edit", { content: XSS })).toBe(403);
    expect(await submit("/posts/2/comments", { content: XSS })).toBe(403);
  });

  it("refuses an exception that reads the score, and an event that does not exist", async () => {
    const reply = await setRules({
      ...BLOCK_ATTACKS,
      action: "skip",
      action_parameters: { score_fields: ["form:a"] },
    });
    expect(reply.body.errors[0].message).toContain("cannot read the score");
    expect((await decide({ requestId: "none" }, "block_requests")).status).toBe(404);
  });
});

describe("a preview", () => {
  const preview = (expression: string) => site.api("POST", "Z/waf/preview", { expression });
  const SHOP = 'starts_with(http.request.uri.path, "/shop/")';

  beforeAll(async () => {
    await setRules();
    await Promise.all([
      submit("/shop/cart", { q: SQLI }),
      submit("/shop/cart", {}),
      site.get("/shop/cart"),
      site.get("/shop/"),
    ]);
    const isRecorded = async () => (await preview(SHOP)).result.matched === 4;
    await vi.waitUntil(isRecorded, { ...EVENTUALLY, timeout: 30_000 });
  });

  it("counts what a rule would have matched", async () => {
    expect((await preview(`${SHOP} and cf.waf.score le 20`)).result).toMatchObject({
      matched: 1,
      undecided: 0,
      unrecorded: [],
      examples: [{ method: "POST", path: "/shop/cart", status: PASSED, requests: 1 }],
    });
    const { result } = await preview("true");
    expect(result.matched).toBe(result.requests);
  });

  it("names a field that was not recorded, and decides what it can without it", async () => {
    const { result } = await preview(
      `${SHOP} and (http.request.method eq "GET" or ip.src eq 192.0.2.1)`,
    );
    expect(result).toMatchObject({ matched: 2, undecided: 2, unrecorded: ["ip.src"] });
  });

  it("refuses a bad expression, and a token that may not read analytics", async () => {
    expect((await preview("uri eq 1")).body.errors[0].message).toContain("unknown field");
    expect(
      (await withScopes(["firewall:read"], "POST", "Z/waf/preview", { expression: "true" })).status,
    ).toBe(403);
  });
});
