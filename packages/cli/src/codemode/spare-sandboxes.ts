import { mkdtemp, rm } from "node:fs/promises";
import { connect, createServer, type Socket } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { processConfig, type Site, socketPath } from "../runtime/process-config.ts";
import { WorkerdProcess } from "../runtime/workerd-process.ts";
import { watchSandbox } from "./watchdog.ts";

/** Beyond the time that a script may keep silent. */
const IDLE_MS = 30_000;

/**
 * Gives scripts that run at the same time a process each, so that a runaway harms no other. Every
 * spare binding of the MCP Worker makes one connection, when it is first used. Its process lives
 * as long as that connection, which is closed once idle. Returns the function that ends them all.
 */
export function serveSpareSandboxes(site: Site, onLog: (line: string) => void) {
  const served = new Map<Socket, Promise<void>>();
  const server = createServer((host) => {
    host.setTimeout(site.project.config.codemode.timeout_ms + IDLE_MS, () => host.destroy());
    // A lost sandbox is the host's to report, and it learns of that from the connection's end.
    host.on("error", () => {});
    const done = runSandbox(host, site, onLog)
      .catch(() => {})
      .finally(() => served.delete(host.destroy()));
    served.set(host, done);
  }).listen(socketPath(site.data, "spares"));

  return async (): Promise<void> => {
    server.close();
    for (const host of served.keys()) host.destroy();
    await Promise.all(served.values());
  };
}

async function runSandbox(host: Socket, site: Site, onLog: (line: string) => void) {
  const data = { ...site.data, sockets: await mkdtemp(join(site.data.sockets, "s")) };
  const socket = socketPath(data, "sandbox");
  const configure = () => processConfig("sandbox", { ...site, data });
  const sandbox = new WorkerdProcess({ configure, onLog });
  const unwatch = watchSandbox(sandbox, socket, site.project.config);
  try {
    await sandbox.start();
    await pipeline(host, connect(socket), host);
  } finally {
    unwatch();
    await sandbox.stop();
    await rm(data.sockets, { recursive: true, force: true });
  }
}
