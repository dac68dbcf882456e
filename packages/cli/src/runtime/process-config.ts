import { join, resolve } from "node:path";
import { getCACertificates } from "node:tls";
import { isDirect, poolsOf } from "@selvedge/config";
import { directBinding } from "@selvedge/contract/origins";
import { spareSandboxes } from "@selvedge/contract/sandbox";
import type { Config, Service, Socket } from "miniflare";
import { type Project, secretsFor } from "../project.ts";
import {
  bundleFolder,
  type ProcessName,
  readManifest,
  WORKER_NAMES,
  type WorkerName,
  workersOf,
} from "../workers.ts";
import { type DataFolder, SUPERVISOR_SOCKET } from "./data-folder.ts";
import { kvEmulator } from "./emulators.ts";
import { gatewayCount } from "./gateways.ts";
import { cacheService, workerServices } from "./worker-service.ts";
import { SHARED_SOCKET } from "./workerd-process.ts";

export interface Site {
  project: Project;
  data: DataFolder;
  adminToken: string;
  /** Whether the gateways stand behind a proxy of our own, on a socket that only it can reach. */
  isProxied: boolean;
}

/** In this header that proxy describes the visitor. workerd makes `request.cf` of it. */
export const PEER_HEADER = "x-selvedge-peer";

/** The binding, and the socket, of the process that holds the rate limits' counts. */
export const COUNTERS = "COUNTERS";

/** Carries RPC as well as HTTP between processes. */
const PRIVATE_HTTP = { capnpConnectHost: "rpc.invalid" };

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

/** The Unix socket at which a service is reached. */
export function socketPath({ sockets }: DataFolder, service: string): string {
  return join(sockets, service);
}

/** The workerd configuration of one process, which takes private calls on `socket`. */
export async function processConfig(
  name: ProcessName,
  site: Site,
  socket: string,
): Promise<Config> {
  const { data, project } = site;
  const own = workersOf(name);
  const kv = (await usesKv(own)) ? await kvEmulator(join(data.state, name, "kv")) : undefined;
  const remote = [
    ...WORKER_NAMES.filter((worker) => !own.includes(worker) && worker !== "gateway"),
    ...own.flatMap((worker) => localServicesOf(worker, name, project)),
  ].map((name) => ({
    name,
    external: { address: `unix:${socketPath(data, name)}`, http: PRIVATE_HTTP },
  }));
  const services = await Promise.all(own.map((worker) => servicesOf(worker, name, site)));
  return {
    services: [
      ...services.flat(),
      ...remote,
      ...(name === "edge" ? gatewayServices(site) : []),
      ...(kv?.services ?? []),
      await cacheService(join(data.cache, "http")),
      internet(),
    ],
    sockets: socketsOf(name, site, socket),
    extensions: kv?.extensions,
    v8Flags: v8FlagsOf(name),
  };
}

/** The bindings that a Worker has in a local run alone. Each is named as its socket is. */
function localServicesOf(worker: WorkerName, process: ProcessName, { config }: Project): string[] {
  if (worker === "mcp") return spareSandboxes(config.codemode.sandboxes);
  if (worker === "api") return [SUPERVISOR_SOCKET];
  if (worker !== "gateway" || process !== "edge") return [];
  const counters = gatewayCount(config) > 1 ? [COUNTERS] : [];
  return [SUPERVISOR_SOCKET, "ORIGIN_RELAY", "CACHE_KEEPER", ...counters];
}

export function cacheFilesOf({ cache }: DataFolder): string {
  return join(cache, "store");
}

function gatewayServices({ project, data }: Site) {
  return [{ name: "CACHE_FILES", disk: { path: cacheFilesOf(data) } }, ...directOrigins(project)];
}

/** Unlike `fetch`, these send a request to the server whatever host its URL names. */
function directOrigins({ config, folder }: Project) {
  const urls = new Set(Object.values(poolsOf(config)).flatMap(({ urls }) => urls));
  return [...urls].filter(isDirect).map((url) => {
    const [, socket] = url.split(/^unix:/);
    const address = socket ? `unix:${resolve(folder, socket)}` : new URL(url).host;
    return { name: directBinding(url), external: { address, http: {} } };
  });
}

async function usesKv(workers: WorkerName[]): Promise<boolean> {
  const manifests = await Promise.all(workers.map(readManifest));
  return manifests.some(({ kv_namespaces }) => kv_namespaces.length > 0);
}

async function servicesOf(worker: WorkerName, process: ProcessName, site: Site) {
  const { project, data, adminToken } = site;
  const localServices = localServicesOf(worker, process, project);
  return workerServices(worker, {
    manifest: await readManifest(worker),
    vars: {
      // The counters need none, so no reload restarts them.
      CONFIG: process === "counters" ? {} : project.config,
      RUNTIME: "local",
      ...secretsFor(worker, project),
      ...(worker === "api" && { SELVEDGE_TOKEN: adminToken }),
    },
    localServices: [
      ...localServices,
      ...(worker === "gateway" && process === "edge" ? gatewayServices(site) : []).map(
        ({ name }) => name,
      ),
    ],
    assetsFolder: worker === "mcp" ? data.specs : join(bundleFolder(worker), "assets"),
    stateFolder: localServices.includes(COUNTERS) ? undefined : join(data.state, worker),
  });
}

function socketsOf(name: ProcessName, { project, isProxied }: Site, path: string): Socket[] {
  const { tls, client_ip_header } = project.config;
  const unix = { name: "private", address: `unix:${path}`, http: PRIVATE_HTTP };
  if (name === "counters")
    return [{ ...unix, service: { name: "gateway", entrypoint: "SharedCounters" } }];
  if (name !== "edge") return [{ ...unix, service: { name } }];
  return [
    { ...unix, service: { name: "gateway", entrypoint: "Lifecycle" } },
    {
      name: SHARED_SOCKET,
      service: { name: "gateway" },
      http: {
        forwardedProtoHeader: tls || client_ip_header ? "X-Forwarded-Proto" : undefined,
        cfBlobHeader: isProxied ? PEER_HEADER : undefined,
      },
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
