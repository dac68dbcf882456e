import { WorkerEntrypoint } from "cloudflare:workers";
import { clientOf } from "@selvedge/contract/client";
import { BEACON_REPORT_PATH, type SpeedtestService } from "@selvedge/contract/speed";
import { download, downloadChunks } from "./download.ts";
import { type Env, type Exchange, Refusal, type Route } from "./exchange.ts";
import { finish, preflight } from "./headers.ts";
import { describeClient, libreSpeedAddress } from "./meta.ts";
import { storeResult } from "./results.ts";
import { upload } from "./upload.ts";
import { recorder, storeVitals } from "./vitals.ts";

const ROUTES = new Map<string, Partial<Record<string, Route>>>([
  ["/__down", { GET: download, HEAD: download }],
  ["/__up", { POST: upload }],
  ["/_edge/speed/meta", { GET: describeClient }],
  ["/_edge/speed/results", { POST: storeResult }],
  [BEACON_REPORT_PATH, { POST: storeVitals }],
  // LibreSpeed's clients, given /_edge/speed/ as their server.
  ["/_edge/speed/garbage.php", { GET: downloadChunks }],
  ["/_edge/speed/empty.php", { GET: upload, HEAD: upload, POST: upload }],
  ["/_edge/speed/getIP.php", { GET: libreSpeedAddress }],
]);

export default class extends WorkerEntrypoint<Env> implements SpeedtestService {
  async ping(): Promise<void> {}

  flush(): Promise<void> {
    return recorder.drain(this.env.ANALYTICS);
  }

  override async fetch(request: Request): Promise<Response> {
    const started = Date.now();
    const client = clientOf(request);
    if (!client) return new Response("Only the gateway may call this Worker\n", { status: 403 });
    const exchange = { request, url: new URL(request.url), client, env: this.env, ctx: this.ctx };
    const response = await route(exchange).catch((error) => {
      if (error instanceof Refusal) return error.toResponse();
      throw error;
    });
    return finish(response, client, started);
  }
}

async function route(exchange: Exchange): Promise<Response> {
  const { request, url } = exchange;
  const methods = ROUTES.get(url.pathname);
  if (!methods) throw new Refusal(404, "The speed test has no such route.");
  const allow = Object.keys(methods).join(", ");
  if (request.method === "OPTIONS") return preflight(request, allow);
  const handle = methods[request.method];
  if (!handle) throw new Refusal(405, `${url.pathname} takes only ${allow}.`, { allow });
  return handle(exchange);
}
