import { startSelvedge } from "@selvedge/testing";
import { expect, it, onTestFinished } from "vitest";
import { connectAgent } from "./agent.ts";

it("an agent protects the origin in four tool calls", async () => {
  const edge = await startSelvedge({ processes: ["mcp", "sandbox", "analytics"] });
  onTestFinished(() => edge.stop());
  const agent = await connectAgent(edge.url, edge.token);

  // 1. The task's own words lead to the operation.
  const [found] = await agent.find(
    `async () => spec.search("protect the origin with a firewall rule")`,
  );
  expect(found).toMatchObject({ method: "POST", path: expect.stringContaining("/rulesets/") });

  // 2. Its description has all that the next calls need.
  const signature = await agent.find(`async () => spec.describe("POST", "${found.path}")`);
  for (const needed of [
    "http_ratelimit",
    "cf.waf.score",
    "requests_per_period",
    "firewall/events",
  ]) {
    expect(signature).toContain(needed);
  }

  // 3. A rule on the score, and a rate limit.
  const [attackRule, rateRule] = await agent.run(`async () => {
    const add = async (phase, body) => {
      const path = "${found.path}".replace("{zone_id}", zoneId).replace("{ruleset_phase}", phase);
      return (await api.request({ method: "POST", path, body })).result.rules[0].id;
    };
    return [
      await add("http_request_firewall_custom", { action: "block", expression: "cf.waf.score le 20" }),
      await add("http_ratelimit", {
        action: "block",
        expression: "true",
        ratelimit: { characteristics: ["ip.src"], period: 600, requests_per_period: 2 },
      }),
    ];
  }`);

  const statuses = [];
  for (const path of ["/?q=<script>alert(document.cookie)</script>", "/", "/", "/"]) {
    const response = await fetch(edge.url + path);
    await response.text();
    statuses.push(response.status);
  }
  expect(statuses).toEqual([403, 200, 200, 429]);
  const recorded = async () => (await edge.api("GET", "Z/analytics/firewall/events")).result.rows;
  await expect.poll(recorded, { timeout: 30_000, interval: 200 }).toHaveLength(2);

  // 4. Both acted.
  const events = await agent.run(`async () => {
    const query = \`query ($zone: string, $since: Time) { viewer { zones(filter: { zoneTag: $zone }) {
      events: firewallEventsAdaptiveGroups(limit: 10, filter: { datetime_geq: $since }, orderBy: [source_ASC]) {
        count dimensions { action source ruleId }
      } } } }\`;
    const variables = { zone: zoneId, since: new Date(Date.now() - 600000).toISOString() };
    const { result } = await api.request({ method: "POST", path: "/graphql", body: { query, variables } });
    return result.data?.viewer.zones[0].events ?? result;
  }`);
  expect(events).toEqual([
    { count: 1, dimensions: { action: "block", source: "firewallCustom", ruleId: attackRule } },
    { count: 1, dimensions: { action: "block", source: "ratelimit", ruleId: rateRule } },
  ]);
  await agent.client.close();
}, 120_000);
