import { setTimeout as sleep } from "node:timers/promises";
import type { Config } from "@selvedge/config";
import { startCacheKeeper } from "../cache-store/keeper.ts";
import { SpecKeeper } from "../codemode/keeper.ts";
import type { Project } from "../project.ts";
import { isWildcard, publicNames } from "../tls/certificates.ts";
import { BACKENDS, type BackendName } from "../workers.ts";
import { openAccessLog } from "./access-log.ts";
import { bracketed } from "./address.ts";
import type { Backend } from "./backend.ts";
import { Backends } from "./backends.ts";
import { checkProject, checkReloadable } from "./checks.ts";
import { Databases } from "./databases.ts";
import { openEntrance } from "./entrance.ts";
import { Gateways, gatewayCount } from "./gateways.ts";
import { logLine, type OnLog } from "./log.ts";
import { Metrics } from "./metrics.ts";
import { startOriginRelay } from "./origin-relay.ts";
import { cacheFilesOf, processConfig, type Site, socketPath } from "./process-config.ts";
import { serveSupervisor } from "./supervisor.ts";
import { type WorkerdOptions, WorkerdProcess } from "./workerd-process.ts";

/** How long a stop waits for open requests and unsaved analytics. */
const STOP_GRACE_MS = 5_000;
/** How long a download or a WebSocket may go on in a gateway that a reload has replaced. */
const RELOAD_GRACE_MS = 3_600_000;

export interface StackOptions extends Omit<Site, "isProxied"> {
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
  const { config } = options.project;
  checkProject(options.project);

  const databases = new Databases(data);
  databases.check();
  let gatewayLog = await openAccessLog(options.project, onLog);
  const entrance = await openEntrance(options.project, data, onLog);
  const { isProxied, listener } = entrance;
  let site: Site = { project: options.project, data, adminToken, isProxied };

  const metrics = new Metrics();
  const supervise = (name: string, options: Pick<WorkerdOptions, "configure" | "listener">) =>
    new WorkerdProcess({
      ...options,
      folder: data.sockets,
      onLog: name === "edge" ? (line) => gatewayLog(line) : onLog,
    }).on("crash", (cause) => {
      metrics.add({ [`selvedge_process_restarts_total{process="${name}"}`]: 1 });
      onLog(logLine("warn", "process.restarting", { process: name, cause }));
    });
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
  const gateways = new Gateways(metrics, () => {
    const socket = socketPath(data, `edge-${++serial}`);
    const configure = () => processConfig("edge", site, socket);
    return { process: supervise("edge", { configure, listener }), socket };
  });
  const replaceGateways = () =>
    gateways.replace(gatewayCount(site.project.config), RELOAD_GRACE_MS);
  const originRelay = await startOriginRelay(socketPath(data, "ORIGIN_RELAY"), site.project.folder);
  const supervisor = serveSupervisor({ data, gateways, backends, metrics });
  const keeper = await startCacheKeeper({
    path: cacheFilesOf(data),
    maxBytes: config.cache_mb * 1e6,
    socket: socketPath(data, "CACHE_KEEPER"),
    onLog,
  });

  const specs = new SpecKeeper({
    folder: data.specs,
    warn: (message) => onLog(logLine("warn", "codemode.compile_warning", { message })),
    isInUse: () => backends.byName.sandbox.pid !== undefined,
  });

  async function stop(): Promise<void> {
    await specs.stop();
    await entrance.stop(sleep(STOP_GRACE_MS, undefined, { ref: false }));
    await gateways.stop(STOP_GRACE_MS);
    originRelay.close();
    await keeper.close();
    await backends.close();
    supervisor.close().closeAllConnections();
  }

  try {
    await specs.follow(site.project);
    await Promise.all(
      BACKENDS.map((name) => backends.byName[name][resident.includes(name) ? "start" : "sleep"]()),
    );
    await replaceGateways();
  } catch (error) {
    await stop();
    throw error;
  }

  return {
    url: urlOf(config, entrance.port),
    get gateways() {
      return gateways.processes;
    },
    backends: backends.byName,
    async reload(project) {
      checkProject(project);
      checkReloadable(options.project.config, project.config);
      const nextLog = await openAccessLog(project, onLog);
      await entrance.reload?.(project);
      const previous = site;
      site = { ...site, project };
      try {
        if (await gateways.processes[0]?.isOutdated()) await replaceGateways();
        gatewayLog = nextLog;
        await specs.follow(project);
        keeper.folder.maxBytes = project.config.cache_mb * 1e6;
      } catch (error) {
        site = previous;
        await entrance.reload?.(previous.project);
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

function urlOf(config: Config, port: number): string {
  const address = ["0.0.0.0", "::"].includes(config.host) ? "127.0.0.1" : bracketed(config.host);
  if (!config.tls) return `http://${address}:${port}`;
  const name = publicNames(config).find((each) => !isWildcard(each));
  return new URL(`https://${name ?? address}:${port}`).origin;
}
