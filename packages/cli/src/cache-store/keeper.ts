import { once } from "node:events";
import { mkdir, rm } from "node:fs/promises";
import { createServer, type IncomingMessage } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import type { OnLog } from "../runtime/log.ts";
import { CacheFolder } from "./folder.ts";
import { FILE_NAME } from "./index-file.ts";

export interface KeeperOptions {
  path: string;
  maxBytes: number;
  /** Where the gateways' `DiskStore` reaches it. */
  socket: string;
  onLog: OnLog;
}

/** The one writer of the cache's folder. The gateways read the files themselves. */
export async function startCacheKeeper({ path, maxBytes, socket, onLog }: KeeperOptions) {
  await mkdir(path, { recursive: true });
  // Where data format 1 kept the cache. Nothing else would give its room back.
  rm(join(path, "../edge"), { recursive: true, force: true }).catch(() => {});
  const folder = new CacheFolder(path, maxBytes, onLog);
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, (request, response) => {
    serve(folder, request)
      .then(
        () => response.end(),
        (error: Error) => response.writeHead(507).end(error.message),
      )
      .finally(() => request.resume());
  });
  await once(server.listen(socket), "listening");
  return {
    folder,
    async close(): Promise<void> {
      server.close();
      server.closeAllConnections();
      await folder.close();
    },
  };
}

async function serve(folder: CacheFolder, request: IncomingMessage): Promise<void> {
  const name = request.url?.slice(1) ?? "";
  if (name === "uses") {
    for (const used of (await text(request)).split("\n")) folder.use(used);
    return;
  }
  if (!FILE_NAME.test(name)) throw new Error("Not the name of a cache file");
  if (request.method === "DELETE") return folder.remove(name);
  // A refused file must still leave its connection open for the answer.
  const body = request.iterator({ destroyOnReturn: false });
  await folder.write(name, body, Number(request.headers["content-length"] ?? 0));
}
