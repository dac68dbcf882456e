import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { connect, type Socket } from "node:net";
import { setTimeout } from "node:timers/promises";
import type { TestSelvedge } from "@selvedge/testing";
import { startBareWorker } from "@selvedge/testing";
import { cpuMsOf, interleave, residentMb } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import { BARE_WORKER, startBareNode } from "./peers.ts";

const MIB = 2 ** 20;
const BYTES = 256 * MIB;
const ROUNDS = 15;
const BLOCK = randomBytes(MIB);

/** Reads into one buffer and parses nothing, so that the client is not what limits the rate. */
async function download(origin: string, query: string): Promise<void> {
  let received = 0;
  const callback = (length: number) => {
    received += length;
    if (received > BYTES) socket.destroy();
    return true;
  };
  const port = Number(new URL(origin).port);
  const socket: Socket = connect({
    host: "127.0.0.1",
    port,
    onread: { buffer: Buffer.alloc(MIB), callback },
  });
  socket.write(`GET /__down?bytes=${BYTES}&${query} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n`);
  socket.setTimeout(30_000, () => socket.destroy());
  await once(socket, "close");
  assert(received > BYTES, `${origin} sent ${received} bytes`);
}

async function upload(origin: string, query: string): Promise<void> {
  const sending = request(`${origin}/__up?${query}`, {
    method: "POST",
    headers: { "content-length": BYTES },
  });
  const answered = once(sending, "response");
  for (let sent = 0; sent < BYTES; sent += MIB)
    await new Promise((written) => sending.write(BLOCK, written));
  sending.end();
  const [response] = await answered;
  assert.equal(response.resume().headers["cf-meta-upload-bytes"], String(BYTES));
}

export async function measureThroughput(selvedge: TestSelvedge): Promise<void> {
  const [worker, node] = await Promise.all([startBareWorker(BARE_WORKER), startBareNode()]);
  const edge = { url: selvedge.url, pid: selvedge.processes.edge.pid };
  const workers = (...queries: string[]) =>
    queries.map((query) => ({ name: `bare Worker, ${query}`, ...worker, query }));
  const cases = [
    {
      transfer: download,
      peers: workers("kib=1024", "kib=1024&pull", "kib=512&pull", "kib=512&pull&wide"),
    },
    { transfer: upload, peers: workers("kib=256", "kib=1024", "kib=1024&eager") },
  ];
  try {
    for (const { transfer, peers } of cases) {
      section(`Speed test ${transfer.name}: MB for each second of the server's CPU`);
      const servers = [
        { name: "Selvedge", ...edge, query: "" },
        ...peers,
        { name: "bare Node", ...node, query: "" },
      ];
      const contenders = servers.map(({ name, url, pid, query }) => [
        name,
        async () => BYTES / 1000 / (await cpuMsOf(() => transfer(url, query), pid)),
      ]);
      const rates = await interleave<string>(ROUNDS, Object.fromEntries(contenders));
      for (const [name, rate] of Object.entries(rates)) figure(name, rate, "MB/s");
      const best = Math.max(...peers.map(({ name }) => rates[name] ?? 0));
      target("Selvedge against the best bare Worker", (rates.Selvedge ?? 0) / best, {
        atLeast: 0.9,
      });
    }
    await measureIdleClients(edge);
  } finally {
    node.stop();
    await worker.stop();
  }
}

/** Downloads that nobody reads must hold little memory, and cost nothing once their clients leave. */
async function measureIdleClients({ url, pid }: { url: string; pid?: number }): Promise<void> {
  section("Eight downloads of 1 GiB that are left unread, then abandoned");
  const before = residentMb(pid);
  const responses = await Promise.all(
    Array.from({ length: 8 }, () => fetch(`${url}/__down?bytes=${1024 * MIB}`)),
  );
  await setTimeout(1000);
  target("growth of the process", residentMb(pid) - before, { atMost: 64 }, "MB");
  await Promise.all(responses.map(({ body }) => body?.cancel()));
  target(
    "CPU in the next second",
    await cpuMsOf(() => setTimeout(1000), pid),
    { atMost: 100 },
    "ms",
  );
}
