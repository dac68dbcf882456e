import { rm } from "node:fs/promises";
import { join } from "node:path";
import { getCACertificates } from "node:tls";
import { spareSandboxes } from "@selvedge/contract/sandbox";
import { type Config, HOST_CAPNP_CONNECT, type Service, type Socket } from "miniflare";
import { type Project, secretsFor } from "../project.ts";
import {
  bundleFolder,
  type ProcessName,
  readManifest,
  WORKER_NAMES,
  type WorkerName,
  workersOf,
} from "../workers.ts";
import { bracketed } from "./address.ts";
import type { DataFolder } from "./data-folder.ts";
import { emulators } from "./emulators.ts";
import { workerServices } from "./worker-service.ts";

export interface Site {
  project: Project;
  data: DataFolder;
  adminToken: string;
}

/** Carries RPC as well as HTTP between processes. */
const PRIVATE_HTTP = { capnpConnectHost: HOST_CAPNP_CONNECT };

/** With no memory limit in sight, V8 would let hundreds of megabytes of garbage pile up. */
const EAGER_COLLECTION = ["--initial-old-space-size=16", "--heap-growing-percent=20"];

export function v8FlagsOf(name: ProcessName): string[] {
  // Any flag voids the compile cache that makes a fresh isolate cheap.
  if (name === "sandbox") return [];
  // Each call leaves a whole MCP server behind.
  if (name === "mcp") return [...EAGER_COLLECTION, "--optimize-for-size"];
  // A small young generation frees finished requests sooner. A smaller one costs too much CPU.
  return [...EAGER_COLLECTION, "--max-semi-space-size=4"];
}

/** The Unix socket of a Worker, of the gateway's `Lifecycle` entrypoint, or of spare sandboxes. */
export function socketPath(
  { sockets }: DataFolder,
  name: WorkerName | "lifecycle" | "spares",
): string {
  return join(sockets, name);
}

/** The workerd configuration of one process. Only the gateway listens on a port. */
export async function processConfig(name: ProcessName, site: Site, port?: number): Promise<Config> {
  const { data } = site;
  const own = workersOf(name);
  const hasStorage = name === "edge" || (await usesKv(own));
  const storage = hasStorage
    ? await emulators({ state: join(data.state, name), cache: join(data.cache, name) })
    : { services: [], extensions: [] };
  const external = (name: string, path: string): Service => ({
    name,
    external: { address: `unix:${path}`, http: PRIVATE_HTTP },
  });
  const others = WORKER_NAMES.filter((worker) => !own.includes(worker) && worker !== "gateway");
  const remote = [
    ...others.map((worker) => external(worker, socketPath(data, worker))),
    ...sparesOf(name, site.project).map((spare) => external(spare, socketPath(data, "spares"))),
  ];
  const services = await Promise.all(own.map((worker) => servicesOf(worker, site, hasStorage)));
  const sockets = await Promise.all(own.map((worker) => socketsOf(worker, site, port)));
  return {
    services: [...services.flat(), ...remote, ...storage.services, internet()],
    sockets: sockets.flat(),
    extensions: storage.extensions,
    v8Flags: v8FlagsOf(name),
  };
}

function sparesOf(name: ProcessName | WorkerName, { config }: Project): string[] {
  return name === "mcp" ? spareSandboxes(config.codemode.sandboxes) : [];
}

async function usesKv(workers: WorkerName[]): Promise<boolean> {
  const manifests = await Promise.all(workers.map(readManifest));
  return manifests.some(({ kv_namespaces }) => kv_namespaces.length > 0);
}

async function servicesOf(
  worker: WorkerName,
  { project, data, adminToken }: Site,
  hasCache: boolean,
) {
  return workerServices(worker, {
    manifest: await readManifest(worker),
    vars: {
      CONFIG: project.config,
      RUNTIME: "local",
      ...secretsFor(worker, project),
      ...(worker === "api" && { SELVEDGE_TOKEN: adminToken }),
    },
    localServices: sparesOf(worker, project),
    assetsFolder: worker === "mcp" ? data.specs : join(bundleFolder(worker), "assets"),
    stateFolder: join(data.state, worker),
    hasCache,
  });
}

async function socketsOf(worker: WorkerName, site: Site, port?: number): Promise<Socket[]> {
  const path = socketPath(site.data, worker === "gateway" ? "lifecycle" : worker);
  await rm(path, { force: true });
  const unix = { name: worker, address: `unix:${path}`, http: PRIVATE_HTTP };
  if (worker !== "gateway") return [{ ...unix, service: { name: worker } }];

  const { config } = site.project;
  return [
    { ...unix, service: { name: worker, entrypoint: "Lifecycle" } },
    {
      name: "public",
      address: `${bracketed(config.host)}:${port ?? config.port}`,
      service: { name: worker },
      http: config.client_ip_header ? { forwardedProtoHeader: "X-Forwarded-Proto" } : {},
    },
  ];
}

/** Origins and APIs are often on this machine or its network, which workerd refuses by default. */
function internet(): Service {
  return {
    name: "internet",
    network: {
      allow: ["public", "private"],
      tlsOptions: { trustBrowserCas: true, trustedCertificates: getCACertificates("extra") },
    },
  };
}
