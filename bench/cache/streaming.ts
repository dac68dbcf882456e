import assert from "node:assert/strict";
import { createHash, randomBytes } from "node:crypto";
import { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { startOrigin, startSelvedge } from "@selvedge/testing";
import { cpuMsOf, residentMb } from "../measure.ts";
import { figure, section, target } from "../report.ts";

const MEGABYTE = randomBytes(1_000_000);

function* bodyOf(megabytes: number) {
  for (let count = 0; count < megabytes; count++) yield MEGABYTE;
}

async function digestOf(chunks: AsyncIterable<Uint8Array> | Iterable<Uint8Array>) {
  const hash = createHash("md5");
  for await (const chunk of chunks) hash.update(chunk);
  return hash.digest("hex");
}

interface Case {
  name: string;
  path: string;
  megabytes: number;
  visitors?: number;
  /** How long each visitor waits before reading. */
  stallMs?: number;
  status: string;
}

const CASES: Case[] = [
  { name: "100 MB, not cached", path: "/private", megabytes: 100, status: "BYPASS" },
  { name: "100 MB, miss", path: "/a", megabytes: 100, status: "MISS" },
  { name: "100 MB, hit", path: "/a", megabytes: 100, status: "HIT" },
  {
    name: "100 MB, miss, visitor stalls",
    path: "/b",
    megabytes: 100,
    stallMs: 2000,
    status: "MISS",
  },
  { name: "100 MB, miss, 4 visitors", path: "/c", megabytes: 100, visitors: 4, status: "MISS" },
  { name: "400 MB, miss", path: "/d", megabytes: 400, status: "MISS" },
];

/** How far the gateway's process grows while large bodies pass. It also holds the local store. */
export async function measureStreaming(): Promise<void> {
  const origin = await startOrigin((request, response) => {
    const [path, megabytes] = (request.url ?? "").split("?");
    response.writeHead(200, {
      "cache-control": path === "/private" ? "private" : "max-age=3600",
      "content-length": Number(megabytes) * MEGABYTE.length,
    });
    Readable.from(bodyOf(Number(megabytes))).pipe(response);
  });
  const selvedge = await startSelvedge({ origin: origin.url, processes: [] });

  section("Streaming: peak growth of the gateway's process, restarted for each case");
  try {
    for (const { name, path, megabytes, visitors = 1, stallMs = 0, status } of CASES) {
      await selvedge.restart();
      await (await fetch(`${selvedge.url}/warm-up?1`)).arrayBuffer();
      const { pid } = selvedge.processes.edge;
      const expected = await digestOf(bodyOf(megabytes));
      const before = residentMb(pid);
      let peak = before;
      const sampler = setInterval(() => {
        peak = Math.max(peak, residentMb(pid));
      }, 10);
      const visit = async () => {
        // Node cancels an unread body once its response is collected.
        const response = await fetch(`${selvedge.url}${path}?${megabytes}`);
        await setTimeout(stallMs);
        assert.equal(await digestOf(response.body ?? []), expected);
        return response.headers.get("cf-cache-status");
      };
      const cpu = await cpuMsOf(async () => {
        const statuses = await Promise.all(Array.from({ length: visitors }, visit));
        assert.ok(statuses.includes(status), `${name}: ${statuses}`);
      }, pid).finally(() => clearInterval(sampler));
      target(name, peak - before, { atMost: 80 }, "MB");
      figure("  bytes sent for each CPU second", (megabytes * visitors * 1000) / cpu, "MB");
      // The visitor can finish before the store does, and a restart drops an unfinished copy.
      await setTimeout(2000);
    }
  } finally {
    await Promise.all([selvedge.stop(), origin.close()]);
  }
}
