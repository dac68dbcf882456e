import { WorkerEntrypoint } from "cloudflare:workers";
import { configOf } from "@selvedge/config";
import type { HttpService } from "@selvedge/contract/service";
import { inSessions } from "@selvedge/contract/session";
import { discardBody } from "@selvedge/platform";
import { authenticate } from "./authenticate.ts";
import type { Env } from "./env.ts";
import { oauth } from "./oauth/index.ts";
import { withOAuthStore } from "./oauth/store.ts";
import { guardOrigin } from "./origins.ts";
import { serveMcp } from "./server.ts";

export default class extends WorkerEntrypoint<Env> implements HttpService {
  override async fetch(request: Request): Promise<Response> {
    const response = await this.#route(request);
    if (!response.ok) await discardBody(request);
    return response;
  }

  async #route(request: Request): Promise<Response> {
    const env = withOAuthStore(inSessions(this.env, "API"));
    if (new URL(request.url).pathname !== "/mcp") return oauth.fetch(request, env, this.ctx);
    return guardOrigin(request, configOf(this.env), async () => {
      const caller = await authenticate(request, env);
      return caller instanceof Response ? caller : serveMcp(request, this.env, caller);
    });
  }

  ping(): Promise<void> {
    return this.env.SANDBOX.ping();
  }
}
