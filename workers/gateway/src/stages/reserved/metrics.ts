import { allows } from "@selvedge/contract/scopes";
import { callSupervisor } from "@selvedge/contract/supervisor";
import { bearerToken } from "@selvedge/platform";
import type { Handler } from "../../visit.ts";
import { refusal } from "./forward.ts";
import { workerHealth } from "./health.ts";

export const serveMetrics: Handler = async ({ request, env }) => {
  const token = bearerToken(request);
  const principal = token ? await env.API.authenticate(token).catch(() => undefined) : null;
  if (principal === undefined) return refusal(503, 10_503, "The API Worker is not answering");
  if (!principal) {
    const response = refusal(401, 10_000, "Send a valid token as Authorization: Bearer");
    response.headers.set("www-authenticate", "Bearer");
    return response;
  }
  if (!allows(principal.scopes, "analytics:read")) {
    return refusal(403, 9109, "Metrics need the scope analytics:read");
  }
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
};
