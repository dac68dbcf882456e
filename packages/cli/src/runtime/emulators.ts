import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import {
  buildObjectEntryProps,
  CACHE_PLUGIN,
  type Extension,
  getCacheServiceName,
  InstanceOptionsSchema,
  KV_LOCAL_ENTRY_SERVICE_NAME,
  KV_PLUGIN,
  type Plugin,
  SERVICE_LOOPBACK,
  type Service,
  WorkerOptionsSchema,
} from "miniflare";

// Miniflare's Cache API and KV, without its server. That server trusts headers such as
// MF-CF-Blob, through which a visitor could choose their own address, and adds routes of its own.
// These are low-level exports, which is why package.json pins miniflare's exact version.

export const CACHE_SERVICE = { name: getCacheServiceName(0) };

export function kvService(id: string) {
  return {
    name: KV_LOCAL_ENTRY_SERVICE_NAME,
    props: { json: JSON.stringify(buildObjectEntryProps(id)) },
  };
}

const DATE = "2026-12-01";

/** The emulators report their faults to this service. */
const faultLog: Service = {
  name: SERVICE_LOOPBACK,
  worker: {
    compatibilityDate: DATE,
    modules: [
      {
        name: "log.js",
        esModule: `export default { async fetch(request) {
          const error = await request.text();
          console.warn(JSON.stringify({ level: "warn", event: "storage.failed", error }));
          return new Response(null, { status: 500 });
        } }`,
      },
    ],
  },
};

/** The services behind `CACHE_SERVICE` and `kvService`, with their data in the given folders. */
export async function emulators(folders: { state: string; cache: string }) {
  const context = {
    options: WorkerOptionsSchema.parse({
      config: { name: "emulators", compatibilityDate: DATE, env: { KV: { type: "kv", id: "kv" } } },
    }),
    sharedOptions: InstanceOptionsSchema.parse({
      resourcePersistencePath: folders.state,
      isolatedResourcePersistencePath: folders.cache,
    }),
    workerIndex: 0,
  } as Parameters<Plugin["getServices"]>[0];
  const services = await Promise.all(
    [CACHE_PLUGIN, KV_PLUGIN].map((each) => each.getServices(context)),
  );
  const shared: Extension = {
    modules: [
      { name: "miniflare:shared", esModule: await sharedModule("index") },
      { name: "miniflare:zod", esModule: await sharedModule("zod") },
    ],
  };
  return { services: [faultLog, ...(services as Service[][]).flat()], extensions: [shared] };
}

function sharedModule(name: string): Promise<string> {
  const require = createRequire(import.meta.url);
  return readFile(require.resolve(`miniflare/dist/src/workers/shared/${name}.worker.js`), "utf8");
}
