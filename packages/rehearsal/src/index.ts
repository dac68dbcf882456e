import { once } from "node:events";
import { createServer } from "node:net";
import { compileAll } from "@selvedge/cli/codemode/keeper";
import { WorkerdProcess } from "@selvedge/cli/runtime/workerd-process";
import { type NetworkOptions, networkConfig } from "./network.ts";

export { MAX_DATA_CENTRES } from "./network.ts";

/** The real bundles as several Cloudflare data centres, on consecutive ports. Port 0 picks them. */
export async function startRehearsal(options: NetworkOptions, onLog: (line: string) => void) {
  const { project, data, dataCentres } = options;
  const port = options.port || (await freePorts(dataCentres));
  if (Object.keys(project.config.apis).length > 0) await compileAll(project, data.specs);
  const configure = () => networkConfig({ ...options, port });
  const workerd = new WorkerdProcess({ configure, onLog, folder: data.sockets });
  await workerd.start();
  return {
    urls: Array.from({ length: dataCentres }, (_, index) => `http://127.0.0.1:${port + index}`),
    stop: () => workerd.stop(),
  };
}

/** The first of a run of free ports, below those that the system hands out. */
async function freePorts(count: number): Promise<number> {
  for (;;) {
    const first = 20_000 + Math.floor(Math.random() * 10_000);
    const servers = Array.from({ length: count }, (_, index) =>
      createServer().listen(first + index, "127.0.0.1"),
    );
    const tried = await Promise.allSettled(servers.map((server) => once(server, "listening")));
    await Promise.all(servers.map((server) => new Promise((closed) => server.close(closed))));
    if (tried.every(({ status }) => status === "fulfilled")) return first;
  }
}
