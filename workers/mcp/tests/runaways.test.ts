import { startSelvedge, type TestSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { type Agent, connectAgent } from "./agent.ts";
import { startMockApi } from "./mock-api.ts";

const BACKTRACK = '/(a+)+$/.test("a".repeat(60) + "b")';
const HOG = "const all = []; for (;;) all.push(new Array(1e6).fill(0.5))";
const PATIENT = { timeout: 30_000 };

const shop = await startMockApi();
let selvedge: TestSelvedge;
let agent: Agent;

const settings = (timeout_ms: number) => ({ codemode: { timeout_ms, memory_mb: 300 } });
const requestsFor = (path: string) => shop.seen.filter(({ url }) => url === `/v1${path}`).length;

beforeAll(async () => {
  selvedge = await startSelvedge({
    processes: ["mcp", "sandbox"],
    config: { default_api: "shop", apis: { shop: { spec: shop.spec } }, ...settings(2000) },
  });
  agent = await connectAgent(selvedge.url, selvedge.token);
});
beforeEach(() => void shop.seen.splice(0));
afterAll(() => Promise.all([selvedge?.stop(), shop.close()]));

test.each(["for (;;) try { while (true) await 0 } catch {}", "await new Promise(() => {})"])(
  "%s times out, and the next call works",
  async (code) => {
    expect((await agent.execute(code)).text).toContain("Timed out after 2000 ms");
    expect(await agent.run("1 + 1")).toBe(2);
  },
);

const WRITE_AND_HOLD = `await api.request({ method: "POST", path: "/orders" });
  (await api.request({ path: "/held" })).result`;

test("a stalled sandbox is reported with its writes, and replaced", async () => {
  const { pid } = selvedge.processes.sandbox;
  const runaway = await agent.execute(
    `await api.request({ method: "POST", path: "/orders" }); ${BACKTRACK}`,
  );
  expect(runaway.text).toMatch(/Timed out after 2000 ms[\s\S]*POST \/orders/);
  expect(await agent.run("1 + 1")).toBe(2);
  await expect.poll(() => selvedge.processes.sandbox.pid, PATIENT).not.toBe(pid);
});

test("a memory hog is killed, and a writer beside it goes on", async () => {
  await selvedge.restart({ config: settings(300_000) });
  const writer = agent.run(WRITE_AND_HOLD);
  await expect.poll(() => requestsFor("/held"), PATIENT).toBe(1);
  expect((await agent.execute(HOG)).text).toContain("too much memory");
  expect(await agent.run("1 + 1")).toBe(2);
  shop.release();
  expect([await writer, requestsFor("/orders")]).toEqual(["released", 1]);
});

test("a stall delays no visitor and no other script", async () => {
  const writer = agent.run(WRITE_AND_HOLD);
  await expect.poll(() => requestsFor("/held"), PATIENT).toBe(1);
  agent.execute(`await api.request({ path: "/zones" }); ${BACKTRACK}`).catch(() => {});
  await expect.poll(() => requestsFor("/zones"), PATIENT).toBe(1);

  // The stall would outlast this test's time limit.
  expect(await (await fetch(selvedge.url)).text()).toBe("origin");
  expect(await agent.run("1 + 1")).toBe(2);
  shop.release();
  expect(await writer).toBe("released");
});
