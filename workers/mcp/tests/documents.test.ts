import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { startOrigin, startSelvedge, temporaryFolder } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connectAgent } from "./agent.ts";

const documentWith = (summary) =>
  JSON.stringify({
    openapi: "3.1.0",
    servers: [{ url: "https://pets.invalid" }],
    paths: { "/pets": { get: { summary } } },
  });

const home = temporaryFolder();
const file = join(home.path, "pets.json");
let published;
const server = await startOrigin((request, response) => {
  if (request.url === "/silent") return;
  response.writeHead(published ? 200 : 503).end(published);
});
let edge;
let agent;
beforeAll(async () => {
  writeFileSync(file, documentWith("First"));
  const apis = {
    local: { spec: file },
    remote: { spec: server.url },
    silent: { spec: `${server.url}/silent` },
  };
  edge = await startSelvedge({
    processes: ["mcp", "sandbox"],
    config: { apis, codemode: { refresh_seconds: 2, model: home.path } },
  });
  agent = await connectAgent(edge.url, edge.token);
});
afterAll(() => Promise.all([edge?.stop(), server.close(), home.remove()]));

const summaryOf = async (name) =>
  (await agent.search(`specs.${name}.paths["/pets"].get.summary`)).text;

test("a document that cannot be had disables its API alone, until it can", async () => {
  expect(await (await fetch(edge.url)).text()).toBe("origin");
  expect(await summaryOf("remote")).toMatch(/api.remote could not be loaded.*disabled/);
  expect(await summaryOf("silent")).toContain("has not sent it yet");
  expect(edge.logs.join()).toMatch(/apis.remote.spec: .* answered 503; the API is disabled/);
  for (const summary of ["Up", "Changed"]) {
    published = documentWith(summary);
    await expect.poll(() => summaryOf("remote"), { timeout: 40_000 }).toBe(`"${summary}"`);
  }
}, 120_000);

test("a changed file is taken up, and a broken one is not", async () => {
  writeFileSync(file, documentWith("Second"));
  await expect.poll(() => summaryOf("local"), { timeout: 40_000 }).toBe('"Second"');
  writeFileSync(file, "{");
  await expect
    .poll(() => edge.logs.join(), { timeout: 40_000 })
    .toMatch(/apis.local.spec: .*last good copy/);
  expect(await summaryOf("local")).toBe('"Second"');
}, 120_000);

test("without a model, search uses words alone and says so", async () => {
  const { value, notes } = await agent.search(
    `spec.search("why does the cache miss", 3).map(({path}) => path).join()`,
  );
  expect([value, notes]).toEqual([
    expect.stringContaining("/analytics/advice"),
    expect.stringContaining("by words alone"),
  ]);
  await expect.poll(() => edge.logs.join()).toMatch(/codemode.model: .*search uses words alone/);
});
