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

test("a stalled sandbox delays no visitor, and loses no call that waits for it", async () => {
  const { pid } = selvedge.processes.sandbox;
  const runaway = agent.execute(
    `await api.request({ method: "POST", path: "/orders" }); ${BACKTRACK}`,
  );
  await expect.poll(() => requestsFor("/orders"), PATIENT).toBe(1);
  const next = agent.run("1 + 1");
  expect(await (await fetch(selvedge.url)).text()).toBe("origin");

  expect((await runaway).text).toMatch(/Timed out after 2000 ms[\s\S]*POST \/orders/);
  expect(await next).toBe(2);
  await expect.poll(() => selvedge.processes.sandbox.pid, PATIENT).not.toBe(pid);
});

test("a memory hog is killed; a reader beside it runs again, and a writer is told", async () => {
  await selvedge.restart({ config: settings(50_000) });
  const hold = 'await api.request({ path: "/held" })';
  const reader = agent.execute(`(${hold}).result`);
  const writer = agent.execute(`await api.request({ method: "POST", path: "/orders" }); ${hold}`);
  await expect.poll(() => requestsFor("/held"), PATIENT).toBe(2);

  const hog = agent.execute(HOG);
  expect((await writer).text).toMatch(/Another script shared the sandbox[\s\S]*POST \/orders/);
  await expect.poll(() => requestsFor("/held"), PATIENT).toBe(3);
  shop.release();
  expect((await reader).value).toBe("released");
  expect((await hog).text).toContain("too much memory");
  expect(requestsFor("/orders")).toBe(1);
  expect(await agent.run("1 + 1")).toBe(2);
});
