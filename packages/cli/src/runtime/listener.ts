import { spawn } from "node:child_process";
import { lookup } from "node:dns/promises";
import { once } from "node:events";
import net from "node:net";
import { UsageError } from "../errors.ts";
import { bracketed } from "./address.ts";

const BACKLOG = 4_096;

/** A listening socket from which this process accepts nothing: its children do. */
export interface Listener {
  fd: number;
  /** Zero for a Unix socket. */
  port: number;
  close(): void;
}

interface Handle {
  fd: number;
  getsockname?(into: { port: number }): number;
  close(): void;
}

/** What `node:cluster` binds with. Node has no public way to bind and not accept. */
const bind: (address: string, port: number, family: number) => Handle | number = Reflect.get(
  net,
  "_createServerHandle",
);

/**
 * Opens the socket that the gateway processes share. It stays open while they are replaced, so a
 * connection that arrives meanwhile waits and is not refused.
 */
export async function openListener(at: string | { host: string; port: number }): Promise<Listener> {
  const handle = typeof at === "string" ? bind(at, -1, -1) : await bindPort(at);
  const name = typeof at === "string" ? at : `${bracketed(at.host)}:${at.port}`;
  const refusal = new UsageError(`Cannot listen on ${name}`);
  if (typeof handle === "number") throw refusal;
  // Listening here would also accept, so a process that ends at once makes that call.
  const script = `net.createServer().listen({ fd: 3, backlog: ${BACKLOG} }, process.exit)`;
  const helper = spawn(process.execPath, ["--eval", script], {
    stdio: ["ignore", "ignore", "ignore", handle.fd],
    env: {},
  });
  const [code] = await once(helper, "exit");
  const bound = { port: 0 };
  if (code !== 0 || handle.getsockname?.(bound)) {
    handle.close();
    throw refusal;
  }
  return { fd: handle.fd, port: bound.port, close: () => handle.close() };
}

async function bindPort({ host, port }: { host: string; port: number }) {
  const { address, family } = await lookup(host, { order: "ipv4first" });
  return bind(address, port, family);
}
