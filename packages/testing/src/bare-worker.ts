import { v8FlagsOf } from "@selvedge/cli/runtime/process-config";
import { CACHE_SERVICE, cacheService } from "@selvedge/cli/runtime/worker-service";
import { WorkerdProcess } from "@selvedge/cli/runtime/workerd-process";
import type { Service, Worker_Binding, Worker_Module } from "miniflare";
import { temporaryFolder } from "./folders.ts";

interface Surroundings {
  modules?: Worker_Module[];
  bindings?: Worker_Binding[];
  services?: Service[];
}

/** One Worker on the runtime, socket and Cache API that Selvedge uses, with nothing else. */
export async function startBareWorker(
  script: string,
  { modules = [], bindings = [], services = [] }: Surroundings = {},
) {
  const folder = temporaryFolder();
  const worker = {
    modules: [{ name: "index.js", esModule: script }, ...modules],
    compatibilityDate: "2026-12-01",
    cacheApiOutbound: CACHE_SERVICE,
    bindings,
  };
  const workerd = new WorkerdProcess({
    configure: async () => ({
      services: [{ name: "bare", worker }, ...services, await cacheService(folder.path)],
      sockets: [{ name: "http", address: "127.0.0.1:0", service: { name: "bare" }, http: {} }],
      v8Flags: v8FlagsOf("edge"),
    }),
    onLog: console.error,
  });
  await workerd.start();
  return {
    url: `http://127.0.0.1:${workerd.port}`,
    pid: workerd.pid,
    stop: () => workerd.stop().then(folder.remove),
  };
}
