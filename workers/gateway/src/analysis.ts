import { WorkerEntrypoint } from "cloudflare:workers";
import { configOf, isLocal, siteNamesOf } from "@selvedge/config";
import type { AnalysisOutcome, AnalysisRequest, Analyzer } from "@selvedge/contract/page-speed";
import { inSessions } from "@selvedge/contract/session";
import { AnalysisError, analyzePage } from "@selvedge/page-speed/analyze";
import { decoded } from "./content-coding.ts";
import type { Env } from "./env.ts";
import { servesSite } from "./hosts.ts";
import { trialFromOrigin, trialThroughEdge } from "./pipeline.ts";
import { Trace } from "./trace.ts";
import type { Visit } from "./visit.ts";
import { currentZone } from "./zone/sync.ts";

/** An address kept for examples, so that no rule takes the analysis for the owner or for this host. */
const VISITOR_IP = "192.0.2.1";

/** How the API reaches `analyze` on Cloudflare. Under `selvedge start` it asks the supervisor. */
export class PageAnalyzer extends WorkerEntrypoint<Env> implements Analyzer {
  analyze(asked: AnalysisRequest): Promise<AnalysisOutcome> {
    return analyze(asked, inSessions(this.env, "IMAGES", "MATCHER"), this.ctx);
  }
}

export async function analyze(asked: AnalysisRequest, env: Env, ctx: ExecutionContext) {
  const shared = { zone: await currentZone(env, ctx), config: configOf(env), env, ctx };
  const visitOf = (request: Request): Visit => ({
    ...shared,
    request,
    url: new URL(request.url),
    arrived: Date.now(),
    client: { requestId: crypto.randomUUID(), ip: VISITOR_IP, geo: {} },
    trace: new Trace(),
  });
  const isServed = ({ origin }: URL) => servesSite(visitOf(new Request(origin)));

  try {
    const addresses = addressesOf(shared, asked.through).filter(isServed);
    const url = URL.parse(asked.url, addresses[0]?.href);
    // Without `hosts` the gateway answers to any name, which does not make each the site's.
    const isOwn = (url: URL) =>
      shared.config.hosts ? isServed(url) : addresses.some(({ host }) => host === url.host);
    if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password || !isOwn(url)) {
      const example = addresses[0]?.href ?? "one on a name in hosts";
      throw new AnalysisError(`Give a path, or a URL of this site such as ${example}`);
    }
    url.hash = "";
    const analysis = await analyzePage(url, {
      fromOrigin: (request) => trialFromOrigin(visitOf(request)),
      throughEdge: (request, settings) => trialThroughEdge(visitOf(request), settings),
      decoded,
    });
    return { analysis };
  } catch (error) {
    if (error instanceof AnalysisError) return { refused: error.message };
    throw error;
  }
}

/** Where visitors may reach the site, the likeliest first. An agent's calls come from no address. */
function addressesOf({ config, env }: Pick<Visit, "config" | "env">, through: string): URL[] {
  const { hosts, tls, port } = config;
  const names = isLocal(env) && !hosts ? ["127.0.0.1", "localhost"] : siteNamesOf(config);
  const own = (name: string) =>
    isLocal(env) ? `${tls ? "https" : "http"}://${name}:${port}` : `https://${name}`;
  return [through, ...names.map(own)]
    .map((address) => new URL(address))
    .filter(({ hostname }) => !hostname.endsWith(".invalid"));
}
