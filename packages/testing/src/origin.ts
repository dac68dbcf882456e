import { once } from "node:events";
import { createServer, type RequestListener, type Server } from "node:http";
import type { AddressInfo } from "node:net";

export interface TestOrigin {
  url: string;
  server: Server;
  close(): Promise<void>;
}

/** An HTTP server on loopback, to stand for an origin or an upstream API. */
export async function startOrigin(handler: RequestListener, port = 0): Promise<TestOrigin> {
  const server = createServer({ keepAliveTimeout: 120_000 }, handler).listen(port, "127.0.0.1");
  await once(server, "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    server,
    async close() {
      server.close();
      server.closeAllConnections();
    },
  };
}
