import { mkdir, readdir, readFile } from "node:fs/promises";
import { extname, join } from "node:path";
import type { Service, Worker_Binding, Worker_Module } from "miniflare";
import { bundleFolder, type Manifest, type WorkerName, workerCalled } from "../workers.ts";
import { CACHE_SERVICE, kvService } from "./emulators.ts";

export interface WorkerSetup {
  manifest: Manifest;
  /** Variables and secrets beyond the manifest's. */
  vars: Record<string, unknown>;
  /** Services beyond the manifest's, each bound under its own name. */
  localServices: string[];
  assetsFolder: string;
  stateFolder: string;
  hasCache: boolean;
}

/** Turns a Worker's wrangler configuration into workerd's: the Worker, and its two folders. */
export async function workerServices(worker: WorkerName, setup: WorkerSetup): Promise<Service[]> {
  const { manifest, assetsFolder, stateFolder } = setup;
  const classes = new Set(manifest.durable_objects.bindings.map(({ class_name }) => class_name));
  await mkdir(stateFolder, { recursive: true });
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
        })),
        durableObjectStorage: { localDisk: `${worker}:state` },
        cacheApiOutbound: setup.hasCache ? CACHE_SERVICE : undefined,
      },
    },
    { name: `${worker}:state`, disk: { path: stateFolder, writable: true } },
    ...(manifest.assets ? [{ name: `${worker}:assets`, disk: { path: assetsFolder } }] : []),
  ];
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
  return Promise.all(
    ["index.js", ...others].map(async (name) => {
      const bytes = await readFile(join(folder, name));
      switch (extname(name)) {
        case ".js":
          return { name, esModule: bytes.toString() };
        case ".wasm":
          return { name, wasm: bytes };
        default:
          return { name, data: bytes };
      }
    }),
  );
}
