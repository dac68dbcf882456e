import { keptAdminToken } from "@selvedge/cli/admin-token";
import { openDataFolder } from "@selvedge/cli/runtime/data-folder";
import { type Stack, startStack } from "@selvedge/cli/runtime/stack";
import type { WorkerdProcess } from "@selvedge/cli/runtime/workerd-process";
import { BACKENDS, type BackendName, workersOf } from "@selvedge/cli/workers";
import { parseConfig } from "@selvedge/config";
import { buildWorkers } from "@selvedge/tooling/build-workers";
import { OFFLINE } from "./cli.ts";
import { temporaryFolder } from "./folders.ts";
import { startOrigin } from "./origin.ts";

export interface SelvedgeOptions {
  /** The default answers "origin" to everything. */
  origin?: string;
  /** The keys of `selvedge.toml`. Here `gateways` is 1 by default. */
  config?: Record<string, unknown>;
  /** The secrets that the configuration names. */
  env?: Record<string, string>;
  /** The processes to start beside the edge and the API; the others are down. The default is all. */
  processes?: BackendName[];
  /** Makes those start on demand and sleep after this long, as they do under `selvedge start`. */
  idleMs?: number;
}

export interface ApiReply {
  status: number;
  headers: Headers;
  /** The parsed envelope, or the text of any other reply. */
  // biome-ignore lint/suspicious/noExplicitAny: a test knows the shape that it expects
  body: any;
  // biome-ignore lint/suspicious/noExplicitAny: a test knows the shape that it expects
  result: any;
}

export type TestSelvedge = Awaited<ReturnType<typeof startSelvedge>>;

/** Runs the real Workers as `selvedge start` does, on a free port and an empty data folder. */
export async function startSelvedge(options: SelvedgeOptions = {}) {
  const { idleMs, processes = BACKENDS.filter((name) => name !== "counters") } = options;
  const wanted = new Set<BackendName>(["api", "counters", ...processes]);
  await buildWorkers((["edge", ...wanted] as const).flatMap(workersOf));
  const fallback = options.origin ? undefined : await startOrigin((_, res) => res.end("origin"));
  const folder = temporaryFolder();
  const data = await openDataFolder(folder.path);
  const token = await keptAdminToken(data.path);
  const logs: string[] = [];

  let port = 0;

  function projectOf(changes?: Record<string, unknown>) {
    const origin = options.origin ?? fallback?.url;
    const written = { origin, port, gateways: 1, ...options.config, ...changes };
    return {
      config: parseConfig(written, "test"),
      folder: data.path,
      env: { ...OFFLINE, ...options.env },
    };
  }

  async function start(changes?: Record<string, unknown>): Promise<Stack> {
    const stack = await startStack({
      project: projectOf(changes),
      data,
      adminToken: await keptAdminToken(data.path),
      resident: idleMs === undefined ? processes : [],
      idleMs,
      onLog(line) {
        logs.push(line);
        if (process.env.SHOW_LOGS) console.error(line);
      },
    });
    for (const name of BACKENDS) if (!wanted.has(name)) await stack.backends[name].stop();
    return stack;
  }

  const killAll = () =>
    Promise.all([...stack.gateways, ...Object.values(stack.backends)].map((each) => each.stop()));

  let stack = await start();
  const { url } = stack;
  let zoneId = "";

  /** Calls a path below `/client/v4`, where a leading `Z` is the zone. Objects go as JSON. */
  async function api(
    method: string,
    path: string,
    body?: unknown,
    init: { token?: string; headers?: Record<string, string> } = {},
  ): Promise<ApiReply> {
    const isRaw = body === undefined || typeof body === "string" || body instanceof Uint8Array;
    const response = await fetch(`${url}/client/v4${path.replace(/^Z/, `/zones/${zoneId}`)}`, {
      method,
      body: isRaw ? (body as RequestInit["body"]) : JSON.stringify(body),
      headers: {
        authorization: `Bearer ${init.token ?? token}`,
        ...(!isRaw && { "content-type": "application/json" }),
        ...init.headers,
      },
    });
    const { status, headers } = response;
    const isJson = headers.get("content-type")?.startsWith("application/json");
    const text = await response.text();
    const parsed = isJson ? JSON.parse(text) : text;
    return { status, headers, body: parsed, result: parsed.result };
  }

  const [zone] = (await api("GET", "/zones")).result;
  zoneId = zone.id;

  return {
    url,
    token,
    zoneId,
    accountId: zone.account.id as string,
    dataFolder: data.path,
    /** Every line that the Workers have logged. `SHOW_LOGS=1` prints them too. */
    logs,
    api,
    /** `edge` is the first of the gateways. */
    get processes() {
      return { edge: stack.gateways[0] as WorkerdProcess, ...stack.backends };
    },
    get gateways() {
      return stack.gateways;
    },
    /** What SIGHUP does, with these changes to the configuration. */
    reload: (changes: Record<string, unknown>) => stack.reload(projectOf(changes)),
    async createToken(...scopes: string[]): Promise<string> {
      return (await api("POST", "/user/tokens", { name: "test", scopes })).result.value;
    },
    /** Stops, cleanly or by SIGKILL, and starts again on the same port and data. */
    async restart({ crash = false, config = {} } = {}): Promise<void> {
      if (crash) await killAll();
      await stack.stop();
      port = Number(new URL(url).port);
      stack = await start(config);
    },
    async stop(): Promise<void> {
      await killAll();
      await stack.stop();
      await Promise.all([data.release(), fallback?.close()]);
      await folder.remove();
    },
  };
}
