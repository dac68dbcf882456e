import { startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";

let edge;
beforeAll(async () => {
  edge = await startSelvedge({ processes: [] });
});
afterAll(() => edge.stop());

const YEAR = 31_536_000;
const names = (count) => Array.from({ length: count }, (_, n) => `name${n}`);

const setting = (id, value) => edge.api("PATCH", `Z/settings/${id}`, { value });
const rule = (phase, fields) =>
  edge.api("PUT", `Z/rulesets/phases/${phase}/entrypoint`, {
    rules: [{ action: "block", expression: "ssl", ...fields }],
  });
const firewallRule = (fields) => rule("http_request_firewall_custom", fields);
const cacheRule = (action_parameters) =>
  rule("http_request_cache_settings", { action: "set_cache_settings", action_parameters });
const rateLimit = (fields) =>
  rule("http_ratelimit", {
    ratelimit: { characteristics: ["ip.src"], period: 60, requests_per_period: 10, ...fields },
  });
const response = (content) => ({ status_code: 403, content_type: "text/plain", content });

// The figures are those of the docs, so that a changed constant is noticed.
test.each([
  ["per_page", 1000, (n) => edge.api("GET", `/user/tokens?per_page=${n}`)],
  ["edge_cache_ttl", YEAR, (n) => setting("edge_cache_ttl", n)],
  ["browser_cache_ttl", YEAR, (n) => setting("browser_cache_ttl", n)],
  ["serve_stale_ttl", YEAR, (n) => setting("serve_stale_ttl", n)],
  ["proxy_read_timeout", 6000, (n) => setting("proxy_read_timeout", n)],
  ["ignored_query_parameters", 100, (n) => setting("ignored_query_parameters", names(n))],
  ["edge_ttl", YEAR, (n) => cacheRule({ edge_ttl: { mode: "override_origin", default: n } })],
  [
    "custom_key",
    100,
    (n) => cacheRule({ cache_key: { custom_key: { header: { include: names(n) } } } }),
  ],
  ["description", 1024, (n) => firewallRule({ description: "d".repeat(n) })],
  [
    "response.content",
    10_240,
    (n) => firewallRule({ action_parameters: { response: response("c".repeat(n)) } }),
  ],
  ["period", 86_400, (n) => rateLimit({ period: n })],
  ["mitigation_timeout", 86_400, (n) => rateLimit({ mitigation_timeout: n })],
  [
    "characteristics",
    8,
    (n) => rateLimit({ characteristics: names(n).map((key) => `http.request.headers["${key}"]`) }),
  ],
])("%s is taken at %i, and refused just past it", async (_, limit, send) => {
  expect((await send(limit)).body.errors).toEqual([]);
  const { status, body } = await send(limit + 1);
  expect(status).toBe(400);
  expect(body.errors[0].message).toContain(String(limit));
});
