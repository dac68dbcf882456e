import { once } from "node:events";
import { createServer } from "node:net";
import { UsageError } from "../errors.ts";

export const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];

/** A host as it is written in a URL. */
export function bracketed(host: string): string {
  return host.includes(":") ? `[${host}]` : host;
}

/** Tries the address before anything is started or written, for a quick and clear refusal. */
export async function checkAddress({ host, port }: { host: string; port: number }): Promise<void> {
  const server = createServer().listen(port, host);
  try {
    await once(server, "listening");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const address = `${bracketed(host)}:${port}`;
    throw new UsageError(
      code === "EADDRINUSE"
        ? `${address} is already in use. Choose another port with --port`
        : `Cannot listen on ${address}: ${message}`,
    );
  }
  await once(server.close(), "close");
}
