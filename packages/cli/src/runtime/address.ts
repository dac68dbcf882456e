import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { UsageError } from "../errors.ts";

export const LOOPBACK_NAMES = ["localhost", "127.0.0.1", "[::1]"];

/** A host as it is written in a URL. */
export function bracketed(host: string): string {
  return host.includes(":") ? `[${host}]` : host;
}

/** Tries an address, for a quick and clear refusal. Gives the port: a free one in place of 0. */
export async function freePort(
  { host, port }: { host: string; port: number },
  setting = "--port",
): Promise<number> {
  const server = createServer().listen(port, host);
  try {
    await once(server, "listening");
  } catch (error) {
    const { code, message } = error as NodeJS.ErrnoException;
    const address = `${bracketed(host)}:${port}`;
    throw new UsageError(
      code === "EADDRINUSE"
        ? `${address} is already in use. Choose another port with ${setting}`
        : `Cannot listen on ${address}: ${message}`,
    );
  }
  const bound = server.address() as AddressInfo;
  await once(server.close(), "close");
  return bound.port;
}
