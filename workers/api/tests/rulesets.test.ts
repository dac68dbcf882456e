import { MAX_HISTORY_VERSIONS, MAX_RULES } from "@selvedge/rules";
import { startSelvedge, type TestSelvedge } from "@selvedge/testing";
import Cloudflare from "cloudflare";
import { afterAll, beforeAll, describe, expect, it } from "vitest";

const CUSTOM = "http_request_firewall_custom";
const RATE = "http_ratelimit";
const CACHE = "http_request_cache_settings";

let edge: TestSelvedge;
let sdk: Cloudflare;
let zone_id: string;

beforeAll(async () => {
  edge = await startSelvedge({ processes: [] });
  sdk = new Cloudflare({ apiToken: edge.token, baseURL: `${edge.url}/client/v4`, maxRetries: 0 });
  zone_id = edge.zoneId;
});
afterAll(() => edge.stop());

const log = (description: string) => ({ action: "log", expression: "true", description }) as const;
const entryPoint = (phase: string) => `Z/rulesets/phases/${phase}/entrypoint`;
const names = ({ rules }: { rules: { description?: string }[] }) =>
  rules.map((rule) => rule.description).join("");

describe("rulesets, through Cloudflare's SDK", () => {
  it("start empty, and can be created once, deleted and created again", async () => {
    const listed = await Array.fromAsync(sdk.rulesets.list({ zone_id }));
    expect(listed.map(({ phase }) => phase).slice(0, 3)).toEqual([CUSTOM, RATE, CACHE]);
    const create = () =>
      sdk.rulesets.create({
        zone_id,
        kind: "zone",
        name: "Mine",
        phase: CUSTOM,
        rules: [log("a")],
      });

    const { id, ...created } = await create();
    expect(created).toMatchObject({ name: "Mine", version: "1", rules: [{ enabled: true }] });
    await expect(create()).rejects.toThrow(/already/);
    await sdk.rulesets.delete(id, { zone_id });
    await expect(sdk.rulesets.get(id, { zone_id })).rejects.toMatchObject({ status: 404 });
    await expect(sdk.rulesets.phases.get(CUSTOM, { zone_id })).rejects.toMatchObject({
      status: 404,
    });
    expect((await create()).id).not.toBe(id);
  });

  it("add, move, edit and delete rules", async () => {
    const { id: ruleset_id, rules } = await sdk.rulesets.phases.update(CUSTOM, {
      zone_id,
      rules: [log("a"), log("b")],
    });
    const [a = "", b = ""] = rules.map((rule) => rule.id);
    const target = { zone_id, ruleset_id };
    const add = (name: string, position: object) =>
      sdk.rulesets.rules.create(ruleset_id, { zone_id, ...log(name), position }).then(names);

    expect(await add("c", { before: "" })).toBe("cab");
    expect(await add("d", { after: a })).toBe("cadb");
    expect(names(await sdk.rulesets.rules.edit(b, { ...target, position: { index: 1 } }))).toBe(
      "bcad",
    );
    await expect(add("e", { index: 6 })).rejects.toThrow("at most 5");

    const disabled = await sdk.rulesets.rules.edit(b, { ...target, enabled: false });
    expect(disabled.rules[0]).toMatchObject({ ...log("b"), enabled: false, version: "2" });
    const whole = await sdk.rulesets.rules.edit(b, {
      ...target,
      action: "block",
      expression: "ssl",
    });
    expect(whole.rules[0]).toMatchObject({ id: b, action: "block", enabled: true, version: "3" });
    expect(names(await sdk.rulesets.rules.delete(a, target))).toBe("cd");
  });

  it("keep a rule's ID and version when it is sent back or named by ref", async () => {
    const put = (rules: object[]) => edge.api("PUT", entryPoint(CUSTOM), { rules });
    const { result: first } = await put([{ ...log("a"), ref: "mine" }]);
    const exported = { ...first, source: "firewall_custom" };
    expect((await edge.api("PUT", entryPoint(CUSTOM), exported)).result.rules).toEqual(first.rules);
    expect((await put([{ ...log("b"), ref: "mine" }])).result.rules).toMatchObject([
      { id: first.rules[0].id, version: "2" },
    ]);
    expect((await put([first.rules[0], first.rules[0]])).body.errors[0].message).toContain(
      "Two rules",
    );
  });

  it("keep a bounded history to roll back to, which a dry run stays out of", async () => {
    const rule = { action: "set_cache_settings", expression: "true" } as const;
    const put = (description: string, dry_run = false) =>
      sdk.rulesets.phases.update(CACHE, {
        zone_id,
        dry_run,
        rules: [{ ...rule, description, action_parameters: { cache: true } }],
      });
    const versions = () => Array.fromAsync(sdk.rulesets.phases.versions.list(CACHE, { zone_id }));
    const { id: ruleset_id } = await put("a");
    await put("b");
    expect(await put("c", true)).toBeNull();
    expect((await versions()).map(({ version }) => version)).toEqual(["2", "1"]);
    expect(names(await sdk.rulesets.versions.get("1", { zone_id, ruleset_id }))).toBe("a");
    await expect(sdk.rulesets.versions.delete("2", { zone_id, ruleset_id })).rejects.toThrow(
      "current",
    );
    await sdk.rulesets.versions.delete("1", { zone_id, ruleset_id });
    expect(await versions()).toHaveLength(1);

    for (let edit = 0; edit <= MAX_HISTORY_VERSIONS; edit++) await put(`${edit}`);
    expect(await versions()).toHaveLength(MAX_HISTORY_VERSIONS + 1);
  });

  it("lose none of several rules added at once", async () => {
    await edge.api("PUT", entryPoint(CUSTOM), { rules: [] });
    await Promise.all(
      [..."abcdef"].map((name) => edge.api("POST", `${entryPoint(CUSTOM)}/rules`, log(name))),
    );
    const { result } = await edge.api("GET", entryPoint(CUSTOM));
    expect([...names(result)].sort().join("")).toBe("abcdef");
  });
});

describe("a bad rule", () => {
  const ratelimit = { characteristics: ["ip.src"], period: 10, requests_per_period: 1 };
  const limited = (changes: object) => ({ ratelimit: { ...ratelimit, ...changes } });
  const keyedBy = (custom_key: object) => ({
    action: "set_cache_settings",
    action_parameters: { cache_key: { custom_key } },
  });

  it.each([
    [CUSTOM, { action: "execute" }, 'action: The action "execute" is not supported'],
    [CUSTOM, { expression: "ssl and ip.scr eq ::1" }, "rules[0].expression: line 1, column 9"],
    [CUSTOM, { expression: "ip.src in $absent" }, "no list named `absent`"],
    [CUSTOM, { action: "skip", action_parameters: {} }, "Name what to skip"],
    [CUSTOM, { enable: false }, '"enable"'],
    [CUSTOM, { ratelimit }, 'Unrecognized key: "ratelimit"'],
    [RATE, {}, "ratelimit: Required"],
    [RATE, limited({ period: 86_401 }), "ratelimit.period"],
    [RATE, limited({ requests_per_period: undefined }), "Give either"],
    [RATE, limited({ characteristics: ["cf.unique_visitor_id"] }), "`cf.unique_visitor_id`"],
    [RATE, limited({ counting_expression: "http.response.code" }), "counting_expression: line 1"],
    [CACHE, { action: "block" }, `"block" is not supported in ${CACHE}`],
    [CACHE, keyedBy({ cookie: { include: ["session "] } }), '"session " is not one exact name'],
    [CACHE, keyedBy({ cookie: { include: ["wordpress_*"] } }), "custom_key.cookie"],
    [CACHE, keyedBy({ query_string: { include: { list: ["id, page"] } } }), "not one exact name"],
    ["ddos_l7", {}, '"ddos_l7" is not supported'],
  ])("in %s, %j, is refused by name and changes nothing", async (phase, changes, message) => {
    const before = await edge.api("GET", "Z/rulesets");
    const reply = await edge.api("PUT", entryPoint(phase), {
      rules: [{ ...log("x"), ...changes }],
    });
    expect([reply.status, reply.body.errors[0].message]).toEqual([
      400,
      expect.stringContaining(message),
    ]);
    expect((await edge.api("GET", "Z/rulesets")).result).toEqual(before.result);
  });

  it("is an empty body", async () => {
    expect((await edge.api("PUT", entryPoint(CUSTOM), "")).status).toBe(400);
  });

  it("is one past the limit", async () => {
    const rules = Array.from({ length: MAX_RULES }, () => log("a"));
    expect((await edge.api("PUT", entryPoint(CUSTOM), { rules })).status).toBe(200);
    const reply = await edge.api("POST", `${entryPoint(CUSTOM)}/rules`, log("b"));
    expect(reply.body.errors[0].message).toBe(`A phase has at most ${MAX_RULES} rules`);
    await edge.api("PUT", entryPoint(CUSTOM), { rules: [] });
  });

  it("is any from a token that may only read", async () => {
    const token = await edge.createToken("firewall:read");
    expect((await edge.api("GET", entryPoint(CUSTOM), undefined, { token })).status).toBe(200);
    expect((await edge.api("PUT", entryPoint(CUSTOM), { rules: [] }, { token })).status).toBe(403);
  });
});

describe("the expression tester", () => {
  const test = (expression: string, request?: object) =>
    edge.api("POST", "Z/waf/test", { expression, request });

  it("scores a sample, and shows the fields that were read", async () => {
    const request = { url: "//search?q=1' UNION SELECT name FROM users--", ip: "2001:db8::1" };
    const source = 'cf.waf.score le 20 and http.request.uri.path eq "/search" and ip.src in {::/0}';
    expect((await test(source, request)).result).toMatchObject({
      error: null,
      matches: true,
      fields: { "http.request.uri.path": "/search", "ip.src": "2001:db8::1" },
    });
    expect((await test(source)).result.matches).toBe(false);
  });

  it("points at a mistake in the expression, and refuses one in the sample", async () => {
    expect((await test("ssl and")).result).toMatchObject({ matches: null, error: { column: 8 } });
    for (const request of [
      { url: "search" },
      { body: "x" },
      { ip: "me" },
      { headers: { "a b": "" } },
    ]) {
      expect((await test("ssl", request)).status).toBe(400);
    }
  });
});
