import { setTimeout as sleep } from "node:timers/promises";
import { startOrigin, startSelvedge } from "@selvedge/testing";
import { expect, onTestFinished, test } from "vitest";
import { connectAgent } from "../../../workers/mcp/tests/agent.ts";

const IDLE_MS = 300;

const awake = ({ processes }) => Object.keys(processes).filter((name) => processes[name].pid);

test("a Worker starts when called, stays while a call waits, and then sleeps", async () => {
  const api = await startOrigin(async (request, response) => {
    if (request.url === "/slow") await sleep(4 * IDLE_MS);
    response.end(JSON.stringify({ openapi: "3.0.0", paths: {}, done: true }));
  });
  const apis = { slow: { spec: `${api.url}/spec`, base_url: api.url } };
  const edge = await startSelvedge({ idleMs: IDLE_MS, config: { apis } });
  onTestFinished(() => Promise.all([edge.stop(), api.close()]));
  expect((await fetch(`${edge.url}/_edge/health`)).status).toBe(200);
  expect(awake(edge)).toEqual(["edge", "api"]);

  for (const name of ["first", "second"]) {
    expect((await edge.api("PUT", `Z/hash_lists/${name}`, {})).status).toBe(200);
    const agent = await connectAgent(edge.url, edge.token);
    expect(await agent.run('(await apis.slow.request({ path: "/slow" })).result')).toBeTruthy();
    await expect.poll(() => awake(edge)).toEqual(["edge", "api"]);
  }
  expect((await edge.api("GET", "Z/hash_lists")).result).toHaveLength(2);
  expect(edge.logs.filter((line) => /process\.(restarting|failed)/.test(line))).toEqual([]);
});
