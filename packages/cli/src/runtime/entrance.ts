import type { Project } from "../project.ts";
import { startHttps } from "../tls/index.ts";
import type { DataFolder } from "./data-folder.ts";
import { descriptorLimit } from "./descriptors.ts";
import { startLimitingProxy } from "./limiting-proxy.ts";
import { openListener } from "./listener.ts";
import { logLine, type OnLog } from "./log.ts";
import { socketPath } from "./process-config.ts";

/** workerd exits when it cannot accept a connection. Below this limit, real traffic gets it there. */
const FEWEST_DESCRIPTORS = 8_192;

export interface FrontOptions {
  project: Project;
  data: DataFolder;
  gatewaySocket: string;
  /** How many each process may have open. */
  descriptors: number;
  onLog: OnLog;
}

/** What holds the public port. */
export interface Front {
  port: number;
  reload?(project: Project): Promise<void>;
  /** Closes the port, and lets open requests go on until `grace` resolves. */
  stop(grace: Promise<unknown>): Promise<void>;
}

export interface Entrance extends Front {
  /** The listening socket that the gateways share. */
  listener: number;
  /** Whether that is a private socket, behind a proxy of our own. */
  isProxied: boolean;
}

/** Opens the public port: to the gateways themselves, unless they need a proxy in front. */
export async function openEntrance(
  project: Project,
  data: DataFolder,
  onLog: OnLog,
): Promise<Entrance> {
  const { tls } = project.config;
  const descriptors = descriptorLimit();
  if (!tls && descriptors >= FEWEST_DESCRIPTORS) {
    const { fd, port, close } = await openListener(project.config);
    return { listener: fd, isProxied: false, port, stop: async () => close() };
  }
  if (descriptors < FEWEST_DESCRIPTORS) {
    const advice = `Connections are limited. Raise the hard limit to ${FEWEST_DESCRIPTORS} or more`;
    onLog(logLine("warn", "descriptors.few", { limit: descriptors, advice }));
  }
  const gatewaySocket = socketPath(data, "public");
  const { fd, close } = await openListener(gatewaySocket);
  const start = tls ? startHttps : startLimitingProxy;
  const front = await start({ project, data, gatewaySocket, descriptors, onLog }).catch((error) => {
    close();
    throw error;
  });
  const stop: Front["stop"] = (grace) => front.stop(grace).finally(close);
  return { ...front, listener: fd, isProxied: true, stop };
}
