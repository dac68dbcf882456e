import { mkdir, readdir } from "node:fs/promises";
import { extname, join } from "node:path";
import type { Service, Worker_Binding, Worker_Module } from "miniflare";
import { bundleFolder, type Manifest, type WorkerName, workerCalled } from "../workers.ts";
import { embed, VOID } from "./capnp-text.ts";
import { GUARDED_CLASSES } from "./databases.ts";
import { kvService } from "./emulators.ts";

export const CACHE_SERVICE = { name: "cache" };

export interface WorkerSetup {
  manifest: Manifest;
  /** Variables and secrets beyond the manifest's. */
  vars: Record<string, unknown>;
  /** Services beyond the manifest's, each bound under its own name. */
  localServices: string[];
  assetsFolder: string;
  /** With none, its Durable Objects are kept in memory. */
  stateFolder: string | undefined;
}

/** Turns a Worker's wrangler configuration into workerd's: the Worker, and its two folders. */
export async function workerServices(worker: WorkerName, setup: WorkerSetup): Promise<Service[]> {
  const { manifest, assetsFolder, stateFolder } = setup;
  const classes = new Set(manifest.durable_objects.bindings.map(({ class_name }) => class_name));
  if (stateFolder) await mkdir(stateFolder, { recursive: true });
  return [
    {
      name: worker,
      worker: {
        modules: await readModules(join(bundleFolder(worker), "code")),
        compatibilityDate: manifest.compatibility_date,
        compatibilityFlags: manifest.compatibility_flags,
        bindings: bindingsOf(worker, setup),
        durableObjectNamespaces: [...classes].map((className) => ({
          className,
          uniqueKey: className,
          enableSql: true,
          preventEviction: GUARDED_CLASSES.includes(className),
        })),
        durableObjectStorage: stateFolder ? { localDisk: `${worker}:state` } : { inMemory: VOID },
        cacheApiOutbound: CACHE_SERVICE,
      },
    },
    ...(stateFolder
      ? [{ name: `${worker}:state`, disk: { path: stateFolder, writable: true } }]
      : []),
    ...(manifest.assets ? [{ name: `${worker}:assets`, disk: { path: assetsFolder } }] : []),
  ];
}

/** workerd's own Cache API, a file for each entry. miniflare's types do not know it. */
export async function cacheService(path: string): Promise<Service> {
  await mkdir(path, { recursive: true });
  return { ...CACHE_SERVICE, cache: { path } } as Service;
}

function bindingsOf(worker: WorkerName, setup: WorkerSetup): Worker_Binding[] {
  const { manifest, vars, localServices } = setup;
  const { services, durable_objects, kv_namespaces, worker_loaders, assets } = manifest;
  return [
    ...Object.entries({ ...manifest.vars, ...vars }).map(([name, value]) => ({
      name,
      json: JSON.stringify(value),
    })),
    ...services.map(({ binding, service }) => ({
      name: binding,
      service: { name: workerCalled(service) },
    })),
    ...localServices.map((name) => ({ name, service: { name } })),
    ...durable_objects.bindings.map(({ name, class_name }) => ({
      name,
      durableObjectNamespace: { className: class_name },
    })),
    ...kv_namespaces.map(({ binding }) => ({ name: binding, kvNamespace: kvService(binding) })),
    ...worker_loaders.map(({ binding }) => ({ name: binding, workerLoader: {} })),
    ...(assets ? [{ name: assets.binding, service: { name: `${worker}:assets` } }] : []),
  ];
}

/** The main module comes first. */
async function readModules(folder: string): Promise<Worker_Module[]> {
  const others = (await readdir(folder)).filter((name) => name !== "index.js");
  return ["index.js", ...others].map((name) => {
    const contents = embed(join(folder, name));
    if (extname(name) === ".js") return { name, esModule: contents };
    return extname(name) === ".wasm" ? { name, wasm: contents } : { name, data: contents };
  });
}
