import assert from "node:assert/strict";
import { join } from "node:path";
import { Archive } from "@selvedge/openapi-index";
import { compile } from "@selvedge/openapi-index/compile";
import type { TestSelvedge } from "@selvedge/testing";
import { startBareWorker } from "@selvedge/testing";
import { build } from "esbuild";
import type { Agent } from "../../workers/mcp/tests/agent.ts";
import { cpuMsOf, interleave, repeat } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import { expand, readDocument } from "./documents.ts";

const SCAN = `async () => {
  const found = [];
  for (const [path, item] of Object.entries(spec.paths)) {
    for (const [method, operation] of Object.entries(item)) {
      if (/ruleset/i.test(operation.summary ?? "")) found.push(method + " " + path);
    }
  }
  return found;
}`;

async function rankedSearch(agent: Agent): Promise<unknown> {
  const { value, notes } = await agent.search(`spec.search("remove a DNS record", 1)[0].method`);
  assert.doesNotMatch(notes, /words alone/);
  return value;
}

/** Calls in one sample. Several, so that collecting the spent isolates is paid for too. */
const CALLS = { selvedge: 20, inlined: 4, library: 1 };

export async function measureSpeed(selvedge: TestSelvedge, agent: Agent): Promise<void> {
  section("A search over all summaries of cloudflare.json, CPU time for each call");
  const text = readDocument("cloudflare");
  const { paths } = new Archive(compile(JSON.parse(text)).archive).document();
  const expected = await new Function("spec", `return (${SCAN})()`)(JSON.parse(text));
  const expanded = expand({ paths });
  const bindings = [
    { name: "LOADER", workerLoader: {} },
    { name: "DOCUMENT", text },
    { name: "EXPANDED", text: expanded },
  ];
  const script = await bundleContenders();
  const workers: Awaited<ReturnType<typeof startBareWorker>>[] = [];

  async function sampler(
    calls: number,
    search: () => Promise<unknown>,
    pids: (number | undefined)[],
    answer: unknown = expected,
  ) {
    const checked = async () => assert.deepEqual(await search(), answer);
    await repeat(calls, 1, checked);
    return async () => (await cpuMsOf(() => repeat(calls, 1, checked), ...pids)) / calls;
  }
  async function contender(name: keyof typeof CALLS) {
    const worker = await startBareWorker(script, { bindings });
    workers.push(worker);
    const search = async () =>
      (await fetch(`${worker.url}/${name}`, { method: "POST", body: SCAN })).json();
    return sampler(CALLS[name], search, [worker.pid]);
  }

  try {
    const { edge, api, mcp, sandbox } = selvedge.processes;
    const pids = [edge.pid, api.pid, mcp.pid, sandbox.pid];
    const ms = await interleave(7, {
      selvedge: await contender("selvedge"),
      inlined: await contender("inlined"),
      library: await contender("library"),
      whole: await sampler(CALLS.selvedge, () => agent.find(SCAN), pids),
      ranked: await sampler(CALLS.selvedge, () => rankedSearch(agent), pids, "DELETE"),
    });
    figure(
      `The expanded document (${(expanded.length / 1e6).toFixed(1)} MB) inlined`,
      ms.inlined,
      "ms",
    );
    figure("@cloudflare/codemode", ms.library, "ms");
    figure("Selvedge's core, in the same bare Worker", ms.selvedge, "ms");
    figure("Selvedge whole: gateway, token check, MCP, four processes", ms.whole, "ms");
    figure("Selvedge whole, a ranked search instead", ms.ranked, "ms");
    target("Inlined / Selvedge's core", ms.inlined / ms.selvedge, { atLeast: 8 });
    target("Inlined / Selvedge whole", ms.inlined / ms.whole, { atLeast: 8 });
    figure("@cloudflare/codemode / Selvedge's core", ms.library / ms.selvedge, "×");
  } finally {
    await Promise.all(workers.map((worker) => worker.stop()));
  }
}

async function bundleContenders(): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, "contenders.worker.ts")],
    bundle: true,
    format: "esm",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*", "node:*"],
    write: false,
  });
  return outputFiles[0]?.text ?? "";
}
