import { callSupervisor } from "@selvedge/contract/supervisor";
import { withDeadline } from "@selvedge/platform";
import type { Env } from "../../env.ts";
import { checkPools } from "../../upstream/health.ts";
import type { Handler } from "../../visit.ts";

const SERVICES = ["API", "MCP", "IMAGES", "ANALYTICS", "MATCHER", "SPEEDTEST"] as const;
/** A ping would wake the others under `selvedge start`, which knows how they are. */
const ALWAYS_AWAKE = ["API", "SPEEDTEST"] as const;
const PING_DEADLINE_MS = 3_000;

export const serveHealth: Handler = async (visit) => {
  const origins = checkPools(visit);
  const health = await workerHealth(visit.env);
  const down = Object.keys(health).filter((name) => !health[name]);
  return Response.json(
    { healthy: down.length === 0, down, origins: await origins },
    { status: down.length === 0 ? 200 : 503, headers: { "cache-control": "no-store" } },
  );
};

/** Whether each Worker would answer a call. */
export async function workerHealth(env: Env): Promise<Record<string, boolean>> {
  const { SUPERVISOR } = env;
  const processes =
    SUPERVISOR &&
    withDeadline(callSupervisor(SUPERVISOR, "health"), 2 * PING_DEADLINE_MS).catch(() => ({
      supervisor: false,
    }));
  const pings = (SUPERVISOR ? ALWAYS_AWAKE : SERVICES).map((name) =>
    withDeadline(env[name].ping(), PING_DEADLINE_MS).then(
      () => [name.toLowerCase(), true],
      () => [name.toLowerCase(), false],
    ),
  );
  return { ...(await processes), ...Object.fromEntries(await Promise.all(pings)) };
}
