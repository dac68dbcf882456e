import { mkdir } from "node:fs/promises";
import { createRequire } from "node:module";
import type { Extension, Service } from "miniflare";
import { embed } from "./capnp-text.ts";

// Miniflare's KV, without its server. That server trusts headers such as MF-CF-Blob, through which
// a visitor could choose their own address, and adds routes of its own. These are its internal
// Workers, which is why package.json pins miniflare's exact version.

export function kvService(id: string) {
  return { name: "kv", props: { json: JSON.stringify({ MINIFLARE_NAMESPACE: id }) } };
}

/** The emulator reports its faults to this Worker. */
const FAULT_LOG = `export default { async fetch(request) {
  const error = await request.text();
  console.warn(JSON.stringify({ level: "warn", event: "storage.failed", error }));
  return new Response(null, { status: 500 });
} }`;

/** The services behind `kvService`, with their data in `folder`. */
export async function kvEmulator(folder: string) {
  await mkdir(folder, { recursive: true });
  const compatibilityDate = "2023-07-24";
  const className = "KVNamespaceObject";
  const services: Service[] = [
    {
      name: "kv",
      worker: {
        compatibilityDate,
        modules: [moduleOf("entry.js", "shared/object-entry")],
        bindings: [
          { name: "MINIFLARE_OBJECT", durableObjectNamespace: { serviceName: "kv:ns", className } },
        ],
      },
    },
    {
      name: "kv:ns",
      worker: {
        compatibilityDate,
        compatibilityFlags: ["nodejs_compat", "experimental"],
        modules: [moduleOf("namespace.js", "kv/namespace")],
        durableObjectNamespaces: [{ className, uniqueKey: `miniflare-${className}` }],
        durableObjectStorage: { localDisk: "kv:storage" },
        bindings: [
          { name: "MINIFLARE_BLOBS", service: { name: "kv:storage" } },
          { name: "MINIFLARE_LOOPBACK", service: { name: "kv:log" } },
        ],
      },
    },
    { name: "kv:storage", disk: { path: folder, writable: true } },
    {
      name: "kv:log",
      worker: { compatibilityDate, modules: [{ name: "log.js", esModule: FAULT_LOG }] },
    },
  ];
  const shared: Extension = {
    modules: [
      moduleOf("miniflare:shared", "shared/index"),
      moduleOf("miniflare:zod", "shared/zod"),
    ],
  };
  return { services, extensions: [shared] };
}

function moduleOf(name: string, worker: string) {
  const { resolve } = createRequire(import.meta.url);
  return { name, esModule: embed(resolve(`miniflare/dist/src/workers/${worker}.worker.js`)) };
}
