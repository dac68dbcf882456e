import { setTimeout as sleep } from "node:timers/promises";
import type { Config } from "@selvedge/config";
import { prepareSpecs } from "../codemode/specs.ts";
import { UsageError } from "../errors.ts";
import type { Project } from "../project.ts";
import { BACKENDS, type BackendName } from "../workers.ts";
import { bracketed, LOOPBACK_NAMES } from "./address.ts";
import type { Backend } from "./backend.ts";
import { Backends } from "./backends.ts";
import { keepCacheWithin } from "./cache-size.ts";
import { Databases } from "./databases.ts";
import { Gateways } from "./gateways.ts";
import { openListener } from "./listener.ts";
import { logLine, type OnLog } from "./log.ts";
import { processConfig, type Site, socketPath } from "./process-config.ts";
import { type WorkerdOptions, WorkerdProcess } from "./workerd-process.ts";

/** How long a stop waits for open requests and unsaved analytics. */
const STOP_GRACE_MS = 5_000;
/** How long a download or a WebSocket may go on in a gateway that a reload has replaced. */
const RELOAD_GRACE_MS = 3_600_000;

export interface StackOptions extends Site {
  /** The processes that start now and never sleep. The API is always one. */
  resident?: readonly BackendName[];
  /** How long any other stays awake with nothing to do. */
  idleMs?: number;
  onLog: OnLog;
}

/** Every Worker, running in workerd on this machine. */
export interface Stack {
  url: string;
  readonly gateways: WorkerdProcess[];
  backends: Record<BackendName, Backend>;
  /** Puts another configuration in force, or rejects and keeps the old. One call at a time. */
  reload(project: Project): Promise<void>;
  /** Closes the port, lets open requests finish, saves the analytics and checkpoints. */
  stop(): Promise<void>;
}

export async function startStack(options: StackOptions): Promise<Stack> {
  const { data, adminToken, idleMs, onLog } = options;
  const siteOf = (project: Project): Site => ({ project: completed(project), data, adminToken });
  let site = siteOf(options.project);
  const { config } = site.project;

  const databases = new Databases(data);
  databases.check();
  await prepareSpecs(site.project, data.specs);
  const listener = await openListener(config);

  const supervise = (name: string, configure: WorkerdOptions["configure"], listener?: number) =>
    new WorkerdProcess({ configure, onLog, listener, folder: data.sockets }).on("crash", (cause) =>
      onLog(logLine("warn", "process.restarting", { process: name, cause })),
    );
  const resident: BackendName[] = ["api", ...(options.resident ?? [])];
  const backends = new Backends({
    site: () => site,
    databases,
    resident,
    idleMs,
    supervise,
    onLog,
  });
  let serial = 0;
  const gateways = new Gateways(() => {
    const socket = socketPath(data, `edge-${++serial}`);
    const configure = () => processConfig("edge", site, socket);
    return { process: supervise("edge", configure, listener.fd), socket };
  });
  const replaceGateways = () =>
    gateways.replace(site.project.config.gateways ?? 1, RELOAD_GRACE_MS);
  const stopTrimming = keepCacheWithin(config.cache_mb * 1e6, data.cache);

  async function stop(): Promise<void> {
    listener.close();
    await gateways.stop(STOP_GRACE_MS);
    stopTrimming();
    await backends.close();
  }

  try {
    await Promise.all(
      BACKENDS.map((name) => backends.byName[name][resident.includes(name) ? "start" : "sleep"]()),
    );
    await replaceGateways();
  } catch (error) {
    await stop();
    throw error;
  }

  const host = ["0.0.0.0", "::"].includes(config.host) ? "127.0.0.1" : bracketed(config.host);
  return {
    url: `http://${host}:${listener.port}`,
    get gateways() {
      return gateways.processes;
    },
    backends: backends.byName,
    async reload(project) {
      checkReloadable(options.project.config, project.config);
      await prepareSpecs(project, data.specs);
      const previous = site;
      site = siteOf(project);
      try {
        if (await gateways.processes[0]?.isOutdated()) await replaceGateways();
      } catch (error) {
        site = previous;
        throw error;
      } finally {
        // A Worker that is in the middle of a long call takes the change when that ends.
        const updated = backends.update().catch(() => {});
        await Promise.race([updated, sleep(STOP_GRACE_MS, undefined, { ref: false })]);
      }
    },
    stop,
  };
}

function checkReloadable(running: Config, next: Config): void {
  const changed = (["host", "port", "data"] as const).find((key) => running[key] !== next[key]);
  if (changed) throw new UsageError(`${changed}: a change to this needs a restart`);
}

/** On loopback the admin routes answer only to loopback's names, which defeats DNS rebinding. */
function completed(project: Project): Project {
  const { host, admin_hosts } = project.config;
  const onLoopback = LOOPBACK_NAMES.includes(bracketed(host));
  const hosts = onLoopback ? [...LOOPBACK_NAMES, ...(admin_hosts ?? [])] : admin_hosts;
  return { ...project, config: { ...project.config, admin_hosts: hosts } };
}
