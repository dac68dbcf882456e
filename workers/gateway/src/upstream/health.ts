import type { ServerReport } from "@selvedge/contract/origins";
import { errorMessage, log } from "@selvedge/platform";
import { ignore } from "@selvedge/platform/streams";
import type { Visit } from "../visit.ts";
import { allPools, type Pool, type Server } from "./pools.ts";
import { transportTo } from "./transport.ts";

/** How often an isolate tells the API how its origins are, if no state has changed. */
const REPORT_EVERY_MS = 60_000;

let reported = { at: 0, states: "" };

/** A Worker has no timer of its own, so the checks that are due follow a request. */
export function watchPools(visit: Visit): void {
  visit.ctx.waitUntil(checkPools(visit));
}

/** Runs the active checks that are due, and gives every server's state. */
export async function checkPools(visit: Visit): Promise<ServerReport[]> {
  const pools = [...allPools(visit.config).values()];
  await Promise.all(pools.flatMap((pool) => pool.servers.map((each) => check(visit, pool, each))));
  const reports = pools.flatMap(({ servers }) =>
    servers.map(({ name, state, latencyMs }) => ({
      name,
      state,
      latency_ms: latencyMs === undefined ? null : Math.round(latencyMs),
    })),
  );
  const states = reports.map(({ state }) => state).join();
  if (states !== reported.states || Date.now() - reported.at > REPORT_EVERY_MS) {
    reported = { at: Date.now(), states };
    visit.ctx.waitUntil(visit.env.API.reportOrigins(reports).catch(ignore));
  }
  return reports;
}

async function check({ env, config, url }: Visit, pool: Pool, server: Server): Promise<void> {
  const { health_check: wanted } = pool.config;
  const started = Date.now();
  if (!wanted || started - server.checkedAt < wanted.interval * 1000) return;
  server.checkedAt = started;
  // Not the visitor's Host, which the origin might refuse and so seem to be down.
  const siteHost = config.hosts?.find((host) => host[0] !== "*") ?? "localhost";
  const { base, fetch } = transportTo(env, pool, server, { siteHost, isRepeatable: true });
  try {
    const response = await fetch(base.href.replace(/\/$/, "") + wanted.path, {
      headers: new Headers({
        "user-agent": "Selvedge health check",
        "x-forwarded-proto": url.protocol.slice(0, -1),
      }),
      redirect: "manual",
      signal: AbortSignal.timeout(wanted.timeout * 1000),
    });
    await response.body?.cancel();
    if (response.status >= 400) throw new Error(`status ${response.status}`);
    server.answered(Date.now() - started);
    server.state = "up";
  } catch (error) {
    if (server.state !== "down") {
      log("warn", "origin.unhealthy", { server: server.name, error: errorMessage(error) });
    }
    server.failed(Date.now());
  }
}
