import { withDeadline } from "@selvedge/platform";
import { checkPools } from "../../upstream/health.ts";
import type { Handler } from "../../visit.ts";

const SERVICES = ["API", "MCP", "IMAGES", "ANALYTICS", "MATCHER", "SPEEDTEST"] as const;
const PING_DEADLINE_MS = 3_000;

export const serveHealth: Handler = async (visit) => {
  const { env } = visit;
  const origins = checkPools(visit);
  const pings = await Promise.allSettled(
    SERVICES.map((name) => withDeadline(env[name].ping(), PING_DEADLINE_MS)),
  );
  const down = SERVICES.filter((_, index) => pings[index]?.status === "rejected");
  return Response.json(
    {
      healthy: down.length === 0,
      down: down.map((name) => name.toLowerCase()),
      origins: await origins,
    },
    { status: down.length === 0 ? 200 : 503, headers: { "cache-control": "no-store" } },
  );
};
