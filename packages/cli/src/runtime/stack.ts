import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type Config, isLoopback } from "@selvedge/config";
import { startCacheKeeper } from "../cache-store/keeper.ts";
import { prepareSpecs } from "../codemode/specs.ts";
import { UsageError } from "../errors.ts";
import type { Project } from "../project.ts";
import { BACKENDS, type BackendName } from "../workers.ts";
import { bracketed } from "./address.ts";
import type { Backend } from "./backend.ts";
import { Backends } from "./backends.ts";
import { Databases } from "./databases.ts";
import { Gateways } from "./gateways.ts";
import { openListener } from "./listener.ts";
import { logLine, type OnLog } from "./log.ts";
import { startOriginRelay } from "./origin-relay.ts";
import { cacheFilesOf, processConfig, type Site, socketPath } from "./process-config.ts";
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
  const siteOf = (project: Project): Site => ({ project: checked(project), data, adminToken });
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
  const originRelay = await startOriginRelay(socketPath(data, "ORIGIN_RELAY"), site.project.folder);
  const keeper = await startCacheKeeper({
    path: cacheFilesOf(data),
    maxBytes: config.cache_mb * 1e6,
    socket: socketPath(data, "CACHE_KEEPER"),
    onLog,
  });

  async function stop(): Promise<void> {
    listener.close();
    await gateways.stop(STOP_GRACE_MS);
    originRelay.close();
    await keeper.close();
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
        keeper.folder.maxBytes = project.config.cache_mb * 1e6;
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

function checked(project: Project): Project {
  const { config, folder } = project;
  if (!config.hosts && !isLoopback(config.host)) {
    throw new UsageError(
      `hosts: a server that listens on ${config.host} must name its site, as in hosts = ["example.com"] or --hosts example.com. The origin gets the visitor's Host, and may build links from it`,
    );
  }
  for (const [name, { ca }] of Object.entries(config.origins)) {
    if (ca && !existsSync(resolve(folder, ca))) {
      throw new UsageError(`origins.${name}.ca: there is no file ${resolve(folder, ca)}`);
    }
  }
  return project;
}
