import { type Isolate, newIsolate } from "rehearsed-bundle";
import { calls, faults, globals, limitedContext, limitedEnv, type RigEnv } from "./platform.ts";

interface Env extends RigEnv {
  REHEARSAL: { colo: string; country: string; isolates: number; port: number };
  REHEARSAL_HOME: Fetcher;
}

const CONTROL_PATH = "/cdn-cgi/rehearsal";

let isolates: Isolate[] = [];
let turn = 0;

/** One data centre: Cloudflare's front, and the gateway's isolates behind it. */
export default {
  async fetch(request, env, ctx) {
    const { pathname } = new URL(request.url);
    if (pathname === CONTROL_PATH) return control(request, env);
    if (pathname.startsWith("/cdn-cgi/"))
      return new Response("Reserved by Cloudflare\n", { status: 404 });

    const index = turn++ % env.REHEARSAL.isolates;
    isolates[index] ??= newIsolate(globals);
    const responded = Promise.withResolvers<void>();
    try {
      const own = [limitedEnv(env), limitedContext(ctx, responded.promise)] as const;
      return await isolates[index].default.fetch(asWorkerSeesIt(request, env), ...own);
    } finally {
      responded.resolve();
    }
  },
} satisfies ExportedHandler<Env>;

function asWorkerSeesIt(request: Request, { REHEARSAL: { colo, country, port } }: Env): Request {
  const headers = new Headers(request.headers);
  const clientAcceptEncoding = headers.get("accept-encoding") ?? "";
  headers.set("cf-connecting-ip", headers.get("x-rehearsal-ip") ?? "127.0.0.1");
  headers.delete("x-rehearsal-ip");
  headers.set("accept-encoding", "br, gzip");
  headers.set("cf-ray", `${crypto.randomUUID().slice(0, 8)}-${colo}`);
  headers.set("cf-ipcountry", country);
  headers.set("cf-visitor", '{"scheme":"http"}');
  // Every data centre serves the same site, whichever port it listens on here.
  const url = request.url.replace(/^(http:\/\/[^/]*):\d+\//, `$1:${port}/`);
  const cf = { colo, country, clientAcceptEncoding, httpProtocol: "HTTP/1.1" };
  return new Request(url, {
    method: request.method,
    headers,
    body: request.body,
    cf,
    redirect: "manual",
  });
}

/** POST sets faults, and with `evict` drops the isolates. The answer counts calls to other Workers. */
async function control(request: Request, env: Env): Promise<Response> {
  if (request.method === "POST") {
    const { evict, ...changes } = await request.json<{ evict?: boolean }>();
    Object.assign(faults, changes);
    if (evict) isolates = [];
  }
  const upperTier = await (await env.REHEARSAL_HOME.fetch("http://home/")).json();
  return Response.json({ faults, calls, upperTier });
}
