import { once } from "node:events";
import { type IncomingMessage, request } from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { serveSpareSandboxes } from "../codemode/spare-sandboxes.ts";
import { prepareSpecs } from "../codemode/specs.ts";
import { watchSandbox } from "../codemode/watchdog.ts";
import { PROCESSES, type ProcessName } from "../workers.ts";
import { bracketed, LOOPBACK_NAMES } from "./address.ts";
import { keepCacheWithin } from "./cache-size.ts";
import { processConfig, type Site, socketPath } from "./process-config.ts";
import { WorkerdProcess } from "./workerd-process.ts";

/** How long a stop waits for open requests and unsaved analytics. */
const STOP_GRACE_MS = 5_000;

export interface StackOptions extends Site {
  /** The processes to start now. The default is all of them. */
  processes?: readonly ProcessName[];
  onLog(line: string): void;
}

/** Every Worker, running in workerd on this machine. */
export interface Stack {
  url: string;
  processes: Record<ProcessName, WorkerdProcess>;
  /** Closes the port, lets open requests finish and saves the analytics. */
  stop(): Promise<void>;
}

export async function startStack(options: StackOptions): Promise<Stack> {
  const { processes: wanted = PROCESSES, onLog } = options;
  const site = withAdminHosts(options);
  const { config } = site.project;
  const processes = Object.fromEntries(
    PROCESSES.map((name) => [name, supervise(name, site, onLog)]),
  ) as Stack["processes"];
  const unwatch = watchSandbox(processes.sandbox, socketPath(site.data, "sandbox"), config);
  const stopSpares = wanted.includes("sandbox") ? serveSpareSandboxes(site, onLog) : undefined;
  const stopTrimming = keepCacheWithin(config.cache_mb * 1e6, site.data.cache);
  const stopAll = async () => {
    stopTrimming();
    unwatch();
    await Promise.all([stopSpares?.(), ...Object.values(processes).map((each) => each.stop())]);
  };

  try {
    const behindEdge = wanted.filter((name) => name !== "edge");
    await Promise.all([
      wanted.includes("mcp") && prepareSpecs(site.project, site.data.specs),
      ...behindEdge.map((name) => processes[name].start()),
    ]);
    // The port opens last, so that the first request finds everything ready.
    await processes.edge.start();
  } catch (error) {
    await stopAll();
    throw error;
  }

  const host = ["0.0.0.0", "::"].includes(config.host) ? "127.0.0.1" : bracketed(config.host);
  return {
    url: `http://${host}:${processes.edge.port}`,
    processes,
    async stop() {
      const drained = drain(processes.edge, socketPath(site.data, "lifecycle")).catch(() => {});
      await Promise.race([drained, sleep(STOP_GRACE_MS, undefined, { ref: false })]);
      await stopAll();
    },
  };
}

function supervise(name: ProcessName, site: Site, onLog: (line: string) => void): WorkerdProcess {
  const configure = (port?: number) => processConfig(name, site, port);
  return new WorkerdProcess({ configure, onLog }).on("crash", (cause) => {
    const time = new Date().toISOString();
    onLog(
      JSON.stringify({ time, level: "warn", event: "process.restarting", process: name, cause }),
    );
  });
}

/** On loopback the admin routes answer only to loopback's names, which defeats DNS rebinding. */
function withAdminHosts({ project, data, adminToken }: Site): Site {
  const { host, admin_hosts } = project.config;
  const onLoopback = LOOPBACK_NAMES.includes(bracketed(host));
  const hosts = onLoopback ? [...LOOPBACK_NAMES, ...(admin_hosts ?? [])] : admin_hosts;
  return {
    project: { ...project, config: { ...project.config, admin_hosts: hosts } },
    data,
    adminToken,
  };
}

/** SIGTERM closes the port; the open call to `Lifecycle` keeps workerd alive until all is saved. */
async function drain(edge: WorkerdProcess, socketPath: string): Promise<void> {
  const call = request({ socketPath, method: "POST", agent: false }).end();
  const [reply] = (await once(call, "response")) as [IncomingMessage];
  const exited = edge.stop("SIGTERM");
  await text(reply);
  await exited;
}
