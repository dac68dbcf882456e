import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { site } from "./site.ts";

export interface DemoSite {
  url: string;
  close(): Promise<void>;
}

/** Serves a small cloth shop on a free loopback port. */
export async function startDemoSite(): Promise<DemoSite> {
  // By default the adapter replaces the process's Request and Response with its own.
  const server = createServer(getRequestListener(site.fetch, { overrideGlobalObjects: false }));
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.closeAllConnections();
      await once(server.close(), "close");
    },
  };
}
