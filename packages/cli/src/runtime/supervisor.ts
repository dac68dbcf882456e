import { once } from "node:events";
import { statfs } from "node:fs/promises";
import { createServer, type Server, type ServerResponse } from "node:http";
import { text } from "node:stream/consumers";
import type { Counts, SupervisorCalls } from "@selvedge/contract/supervisor";
import pidusage from "pidusage";
import type { Backends } from "./backends.ts";
import { type DataFolder, SUPERVISOR_SOCKET } from "./data-folder.ts";
import type { Gateways } from "./gateways.ts";
import type { Metrics } from "./metrics.ts";
import { socketPath } from "./process-config.ts";

/** SQLite needs room for a few pages of its log, and of the database. */
const FULL_BELOW_BYTES = 2 ** 20;
/** A backup needs a few milliseconds. One that hangs must not keep the API frozen. */
const LONGEST_PAUSE_MS = 5_000;

interface Supervised {
  data: DataFolder;
  gateways: Gateways;
  backends: Backends;
  metrics: Metrics;
}

/** Answers the Workers' `SUPERVISOR` binding, and `selvedge backup`, on a private socket. */
export function serveSupervisor({ data, gateways, backends, metrics }: Supervised): Server {
  const named = Object.entries(backends.byName);

  async function freeBytes(): Promise<number> {
    const { bavail, bsize } = await statfs(data.state);
    return bavail * bsize;
  }

  async function gauges(): Promise<Counts> {
    const edge = gateways.processes.flatMap(({ pid }) => pid ?? []);
    const values: Counts = { selvedge_gateways: edge.length };
    values.selvedge_disk_free_bytes = await freeBytes();
    for (const [name, pid] of [
      ["cli", process.pid] as const,
      ...edge.map((pid) => ["edge", pid] as const),
      ...named.map(([name, { pid }]) => [name, pid] as const),
    ]) {
      const usage = pid === undefined ? undefined : await pidusage(pid).catch(() => undefined);
      const series = `selvedge_process_resident_bytes{process="${name}"}`;
      values[series] = (values[series] ?? 0) + (usage?.memory ?? 0);
    }
    return values;
  }

  const calls: {
    [Name in keyof SupervisorCalls]: (body: string) => Promise<SupervisorCalls[Name]>;
  } = {
    async health() {
      const states = named.map(async ([name, backend]) => [name, await backend.isHealthy()]);
      return Object.fromEntries(await Promise.all(states));
    },
    async metrics() {
      await gateways.collectCounts();
      return metrics.text(await gauges());
    },
    "zone-changed": () => gateways.tell("/refresh").then(() => null),
    async invalidate(body) {
      // A gateway that is alone has made it itself.
      if (gateways.count > 1) await gateways.tell("/invalidate", body);
      return null;
    },
    "analyze-page": (body) => gateways.askOne("/analyze", body),
    "is-disk-full": async () => (await freeBytes()) < FULL_BELOW_BYTES,
  };

  /** The processes stay frozen for as long as this response is open. */
  async function pause(response: ServerResponse): Promise<void> {
    const signal = AbortSignal.timeout(LONGEST_PAUSE_MS);
    const resumed = once(response, "close", { signal }).catch(() => response.destroy());
    await Promise.all(named.map(([, backend]) => backend.pause(resumed)));
    response.flushHeaders();
  }

  // The caller closes an idle connection, so none is closed under a call.
  return createServer({ keepAliveTimeout: 0 }, (request, response) => {
    const { url = "" } = request;
    if (url === "/pause") return void pause(response);
    const call: ((body: string) => Promise<unknown>) | undefined =
      calls[url.slice(1) as keyof SupervisorCalls];
    if (!call) return void response.writeHead(404).end();
    text(request)
      .then(call)
      .then(
        (result) => response.end(JSON.stringify(result)),
        (error) => response.writeHead(500).end(error.message),
      );
  }).listen(socketPath(data, SUPERVISOR_SOCKET));
}
