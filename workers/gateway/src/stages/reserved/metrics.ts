import { callSupervisor } from "@selvedge/contract/supervisor";
import { withScope } from "./forward.ts";
import { workerHealth } from "./health.ts";

export const serveMetrics = withScope("analytics:read", async ({ env }) => {
  const [health, counted] = await Promise.all([
    workerHealth(env),
    // On Cloudflare no one place sees every isolate's counts.
    env.SUPERVISOR ? callSupervisor(env.SUPERVISOR, "metrics") : "",
  ]);
  const lines = [
    "# HELP selvedge_worker_up Whether a Worker would answer a call",
    "# TYPE selvedge_worker_up gauge",
    ...Object.entries(health).map(
      ([name, isUp]) => `selvedge_worker_up{worker="${name}"} ${+isUp}`,
    ),
    counted,
  ];
  return new Response(lines.join("\n"), {
    headers: {
      "content-type": "text/plain; version=0.0.4; charset=utf-8",
      "cache-control": "no-store",
    },
  });
});
