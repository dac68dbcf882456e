import { configOf } from "@selvedge/config";
import { errorMessage, log } from "@selvedge/platform";
import { identifyClient } from "./client.ts";
import type { Env } from "./env.ts";
import { withIdleLimit } from "./idle-body.ts";
import { counted } from "./lifecycle.ts";
import { observe } from "./observe.ts";
import { pipeline } from "./pipeline.ts";
import { Trace } from "./trace.ts";
import type { Visit } from "./visit.ts";
import { currentZone } from "./zone/sync.ts";

export { PageAnalyzer } from "./analysis.ts";
export { Lifecycle } from "./lifecycle.ts";
export { RateCounters } from "./stages/rules/rate-counters.ts";
export { SharedCounters } from "./stages/rules/shared-counters.ts";
export { UpperTier } from "./tiers/upper.ts";

export default {
  fetch(request, env, ctx) {
    // workerd builds the URL from the Host header, whatever that holds.
    if (!URL.canParse(request.url)) return new Response("Invalid Host header\n", { status: 400 });
    return counted(async () => {
      const visit = await openVisit(request, env, ctx);
      const response = await withIdleLimit(visit, serve);
      observe(visit, response);
      return response;
    });
  },
} satisfies ExportedHandler<Env>;

async function openVisit(request: Request, env: Env, ctx: ExecutionContext): Promise<Visit> {
  const arrived = Date.now();
  const zone = await currentZone(env, ctx);
  const config = configOf(env);
  const client = identifyClient(request, env, config);
  const url = new URL(request.url);
  return { request, url, arrived, client, zone, config, env, ctx, trace: new Trace() };
}

function serve(visit: Visit): Promise<Response> {
  return pipeline(visit).catch((error) => failure(visit, error));
}

function failure({ client: { requestId } }: Visit, error: unknown): Response {
  log("error", "gateway.failed", { request_id: requestId, error: errorMessage(error) });
  return new Response(`Selvedge failed to serve request ${requestId}.\n`, {
    status: 500,
    headers: { "cache-control": "no-store", "x-request-id": requestId },
  });
}
