import { answerTest } from "@selvedge/challenge/work";
import { afterAll, beforeAll, beforeEach, expect, it } from "vitest";
import { always, type Site, startSite } from "./site.ts";

const CUSTOM = "http_request_firewall_custom";
const RATE = "http_ratelimit";
const ANN = { "x-test-ip": "192.0.2.1", "user-agent": "Firefox" };

let site: Site;

beforeAll(async () => {
  site = await startSite({ config: { client_ip_header: "x-test-ip", gateways: 2 } });
  site.route("/", always({}, "home"));
});
afterAll(() => site.stop());
beforeEach(() => Promise.all([setRules(CUSTOM), setRules(RATE)]));

async function setRules(phase: string, ...rules: object[]) {
  const reply = await site.api("PUT", `Z/rulesets/phases/${phase}/entrypoint`, { rules });
  expect(reply.body.errors).toEqual([]);
}

const statusOf = async (headers: object, path = "/") => (await site.get(path, { headers })).status;

/** Does what the page's script does, and gives the headers of a client that has passed. */
async function pass(headers: object, path = "/") {
  const page = await site.get(path, { headers });
  const puzzle = /data-puzzle="(.+?)"/.exec(page.text)[1];
  const isAnswer = answerTest(puzzle);
  let answer = 0;
  while (!isAnswer(answer)) answer++;
  const redeem = (as: object) =>
    site.get(`/_edge/challenge?puzzle=${puzzle}&answer=${answer}`, { method: "POST", headers: as });
  const [cookie] = (await redeem(headers)).headers["set-cookie"];
  return { cleared: { ...headers, cookie: cookie.split(";")[0] }, cookie, redeem };
}

it("is marked, and no rule can cache, replace or change it", async () => {
  await setRules(CUSTOM, { action: "managed_challenge", expression: "true" });
  const errors = {
    action: "serve_error",
    expression: "true",
    action_parameters: { content: "Sorry", content_type: "text/plain" },
  };
  const headers = { "cache-control": { operation: "set", value: "max-age=60" } };
  await setRules("http_custom_errors", errors);
  await setRules("http_response_headers_transform", {
    action: "rewrite",
    expression: "true",
    action_parameters: { headers },
  });
  const [first, second] = [await site.get("/"), await site.get("/")];
  await Promise.all([setRules("http_custom_errors"), setRules("http_response_headers_transform")]);

  expect(first).toMatchObject({
    status: 403,
    headers: { "cf-mitigated": "challenge", "cache-control": "private, no-store" },
  });
  expect(first.text).toContain("data-puzzle");
  expect(second.text).not.toBe(first.text);
});

it("clears only the client that did the work, for its level, and not from a block", async () => {
  await setRules(
    CUSTOM,
    { action: "js_challenge", expression: "true" },
    { action: "challenge", expression: 'http.request.uri.path eq "/harder"' },
    { action: "block", expression: 'http.request.uri.path eq "/closed"' },
  );
  const { cleared, cookie, redeem } = await pass(ANN);
  expect(cookie).toContain("Max-Age=1800; HttpOnly");
  expect([
    await statusOf(cleared),
    await statusOf(cleared, "/harder"),
    await statusOf(cleared, "/closed"),
  ]).toEqual([200, 403, 403]);
  for (const other of [{ "x-test-ip": "192.0.2.2" }, { "user-agent": "curl" }]) {
    expect(await statusOf({ ...cleared, ...other })).toBe(403);
    expect((await redeem({ ...ANN, ...other })).status).toBe(403);
  }
});

it("follows an IPv6 client through its /64", async () => {
  await setRules(CUSTOM, { action: "js_challenge", expression: "true" });
  const { cleared } = await pass({ ...ANN, "x-test-ip": "2001:db8::1" });
  expect(await statusOf({ ...cleared, "x-test-ip": "2001:db8::2" })).toBe(200);
  expect(await statusOf({ ...cleared, "x-test-ip": "2001:db8:0:1::1" })).toBe(403);
});

it("keeps the clearance from the origin and the cache, and the cached page from the uncleared", async () => {
  await setRules(CUSTOM, { action: "js_challenge", expression: "true" });
  const seen = site.route(
    "/page",
    always({ "cache-control": "max-age=60", "content-type": "text/html" }),
  );
  const { cleared } = await pass(ANN, "/page");
  await site.get("/page", { headers: cleared });
  await expect.poll(async () => (await site.get("/page", { headers: cleared })).cache).toBe("HIT");
  expect(await statusOf(ANN, "/page")).toBe(403);
  await site.get("/page", {
    method: "POST",
    headers: { ...cleared, cookie: `a=1; ${cleared.cookie}; b=2` },
  });
  expect([seen[0].headers.cookie, seen.at(-1).headers.cookie]).toEqual([undefined, "a=1; b=2"]);
});

it("gives one more allowance of a rate limit for each puzzle solved", async () => {
  const ratelimit = { characteristics: ["ip.src"], period: 3600, requests_per_period: 2 };
  await setRules(RATE, { action: "js_challenge", expression: "true", ratelimit });
  const thrice = async (headers: object) => [
    await statusOf(headers),
    await statusOf(headers),
    await statusOf(headers),
  ];
  expect(await thrice(ANN)).toEqual([200, 200, 403]);
  const { cleared, redeem, cookie } = await pass(ANN);
  expect(await thrice(cleared)).toEqual([200, 200, 403]);
  expect((await redeem(ANN)).headers["set-cookie"]).toEqual([cookie]);
  expect(await thrice((await pass(cleared)).cleared)).toEqual([200, 200, 403]);
});
