import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { TestSelvedge } from "@selvedge/testing";
import type { Agent } from "../../workers/mcp/tests/agent.ts";
import { median, repeat, residentMb } from "../measure.ts";
import { figure, section, target } from "../report.ts";

/** The worst that a search can do to a document: visit every value, and describe every operation. */
const READ_EVERYTHING = `async () => {
  const seen = new Set([specs.stripe]);
  for (const node of seen) {
    for (const child of Object.values(node)) if (child && typeof child === "object") seen.add(child);
  }
  return Object.entries(specs.stripe.paths)
    .flatMap(([path, item]) => Object.keys(item).map((method) => specs.stripe.describe(method, path)))
    .length;
}`;

const CALLS = 1000;
const WINDOW = 250;

/** Run first: the sandbox must not have served a call yet. */
export async function measureStripe({ processes }: TestSelvedge, agent: Agent): Promise<void> {
  section("Memory for stripe.json");
  const before = residentMb(processes.sandbox.pid);
  assert.equal(await agent.find(READ_EVERYTHING), 452);
  const growth = peakResidentMb(processes.sandbox.pid) - before;
  target(
    "Peak growth of the whole sandbox process, reading all of it",
    growth,
    { atMost: 128 },
    "MB",
  );
}

export async function measureDrift({ processes }: TestSelvedge, agent: Agent): Promise<void> {
  section(`Resident memory of the host and the sandbox over ${CALLS} calls`);
  const { mcp, sandbox } = processes;
  const pids = [mcp.pid, sandbox.pid];
  const samples: number[] = [];
  await repeat(CALLS, 1, async (call) => {
    const answer = await (call % 2
      ? agent.find(`specs.stripe.search("refund a charge ${call}").length`)
      : agent.run(`(await apis.edge.request({ path: "/zones" })).result.length + ${call}`));
    assert.ok(answer > 0);
    samples.push(residentMb(mcp.pid) + residentMb(sandbox.pid));
  });
  assert.deepEqual([mcp.pid, sandbox.pid], pids, "a restart would hide a leak");
  const [early, late] = [median(samples.slice(WINDOW, 2 * WINDOW)), median(samples.slice(-WINDOW))];
  figure(`Median of calls ${WINDOW} to ${2 * WINDOW}`, early, "MB");
  figure(`Median of the last ${WINDOW}`, late, "MB");
  figure("Highest", Math.max(...samples), "MB");
  target("Late / early", late / early, { atMost: 1.1 });
}

function peakResidentMb(pid: number | undefined): number {
  return Number(/VmHWM:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))?.[1]) / 1024;
}
