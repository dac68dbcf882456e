import { startSelvedge } from "@selvedge/testing";
import { expect, it, onTestFinished } from "vitest";
import { connectAgent } from "./agent.ts";

it("an agent sets up a redirect and checks it in three tool calls", async () => {
  const edge = await startSelvedge({ processes: ["mcp", "sandbox"] });
  onTestFinished(() => edge.stop());
  const agent = await connectAgent(edge.url, await edge.createToken("rules.*:write"));

  // 1. The task's own words lead to both operations, whose signatures have all that is needed.
  const [add, check] = await agent.find(`async () =>
    ["redirect an old page to a new URL", "check which rules match a URL"].map((words) => {
      const [{ method, path }] = spec.search(words);
      return { path, signature: spec.describe(method, path) };
    })`);
  for (const needed of ["from_value", "target_url", "http.request.uri.path"]) {
    expect(add.signature).toContain(needed);
  }
  expect(check.signature).toContain("location");

  // 2. It adds the rule.
  const post = (path: string, body: object) =>
    agent.run(`async () => {
      const path = "${path}".replace("{zone_id}", zoneId).replace("{account_id}", accountId);
      return (await api.request({ method: "POST", path, body: ${JSON.stringify(body)} })).result;
    }`);
  const { rules } = await post(add.path, {
    expression: 'http.request.uri.path eq "/prices"',
    action: "redirect",
    action_parameters: { from_value: { target_url: { value: "/plans" } } },
  });

  // 3. The trace says what the gateway then does.
  const { outcome, trace } = await post(check.path, { url: `${edge.url}/prices` });
  expect(trace[0].trace[0].step_name).toBe(rules[0].id);
  const { status, headers } = await fetch(`${edge.url}/prices`, { redirect: "manual" });
  expect([status, headers.get("location")]).toEqual([301, "/plans"]);
  expect(outcome).toMatchObject({ status_code: 301, location: "/plans" });
  await agent.client.close();
}, 120_000);
