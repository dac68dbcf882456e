import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ROOT } from "@selvedge/cli/workers";
import { spawnServer, startOrigin, temporaryFolder } from "@selvedge/testing";
import { childrenOf, residentMb } from "../measure.ts";
import { figure, section, target } from "../report.ts";

const TOKEN = "bench";
const SETTLE_MS = 15_000;

/** Counts a page that several processes share, such as workerd's program, once in all. */
function proportionalMb(pid: number): number {
  return (
    Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, "utf8"))?.[1]) / 1024
  );
}

const origin = await startOrigin((_, response) => response.end("page"));
const home = temporaryFolder();
const command = [join(ROOT, "run"), "start", "--origin", origin.url, "--port", "0"];
const server = await spawnServer(command, { cwd: home.path, env: { SELVEDGE_TOKEN: TOKEN } });

async function get(path: string): Promise<string> {
  const response = await fetch(server.url + path, {
    headers: { authorization: `Bearer ${TOKEN}` },
  });
  assert.equal(response.status, 200, path);
  return response.text();
}

async function memory() {
  await sleep(SETTLE_MS);
  const pids = [Number(server.child.pid), ...childrenOf(server.child.pid)];
  const sum = (mbOf: (pid: number) => number) => pids.reduce((total, pid) => total + mbOf(pid), 0);
  return { resident: sum(residentMb), proportional: sum(proportionalMb) };
}

try {
  await get("/_edge/health");
  const gateways = /^selvedge_gateways (\d+)/m.exec(await get("/_edge/metrics"))?.[1];
  section(`Memory of selvedge start, with ${gateways} gateway processes`);
  const idle = await memory();
  target("Idle: resident, summed over its processes", idle.resident, { atMost: 400 }, "MB");
  figure("Idle: with shared pages counted once", idle.proportional, "MB");
  assert.equal(await get("/"), "page");
  const visited = await memory();
  figure("After a visit, with the analytics awake: resident", visited.resident, "MB");
  figure("After a visit: with shared pages counted once", visited.proportional, "MB");

  section("The first call to a Worker that is asleep");
  const zone = JSON.parse(await get("/client/v4/zones")).result[0].id;
  for (const [name, path] of Object.entries({
    matcher: `/client/v4/zones/${zone}/hash_lists`,
    mcp: "/.well-known/oauth-authorization-server",
  })) {
    const started = performance.now();
    await get(path);
    figure(name, performance.now() - started, "ms");
  }
} finally {
  await server.stop();
  await Promise.all([origin.close(), home.remove()]);
}
