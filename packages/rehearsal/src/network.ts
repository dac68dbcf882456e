import { join } from "node:path";
import { type Project, secretsFor } from "@selvedge/cli/project";
import type { DataFolder } from "@selvedge/cli/runtime/data-folder";
import { kvEmulator, kvService } from "@selvedge/cli/runtime/emulators";
import { cacheService, workerServices } from "@selvedge/cli/runtime/worker-service";
import { bundleFolder, readManifest, WORKER_NAMES, type WorkerName } from "@selvedge/cli/workers";
import type { Config, Service, Worker, Worker_Binding } from "miniflare";
import { isolateModule, rigModule } from "./modules.ts";

/** Where the data centres say that they are. */
const PLACES = "AMS:NL IAD:US NRT:JP GRU:BR SYD:AU JNB:ZA LHR:GB SIN:SG".split(" ");
export const MAX_DATA_CENTRES = PLACES.length;

/** These run in every data centre. The others hold nothing that differs between two. */
const EVERYWHERE: WorkerName[] = ["gateway", "api", "mcp"];

export interface NetworkOptions {
  project: Project;
  data: DataFolder;
  adminToken: string;
  /** The first data centre's. */
  port: number;
  dataCentres: number;
  /** Gateway isolates in each. */
  isolates: number;
  kvLagMs: number;
}

type WorkerService = {
  name: string;
  worker: Worker & { modules: Modules; bindings: Worker_Binding[] };
};
type Modules = Awaited<ReturnType<typeof rigModule>>[];

/** One workerd: each Worker at home with its Durable Objects, and copies in the data centres. */
export async function networkConfig(options: NetworkOptions): Promise<Config> {
  const { data, port, dataCentres, isolates, kvLagMs } = options;
  const described = (await Promise.all(WORKER_NAMES.map((name) => describe(name, options)))).flat();
  const homeOf = (name: WorkerName) =>
    described.find((each) => each.name === name) as WorkerService;
  const [dataCentre, home, entrypoint, kvFilter] = await Promise.all([
    rigModule("data-centre"),
    rigModule("home"),
    rigModule("entrypoint"),
    rigModule("kv"),
  ]);
  const rigs = {
    gateway: [dataCentre, await isolateModule("gateway", data.sockets)],
    api: [entrypoint, await isolateModule("api", data.sockets)],
    mcp: [entrypoint, await isolateModule("mcp", data.sockets)],
  };

  const places = PLACES.slice(0, dataCentres).map((place) => place.split(":") as [string, string]);
  const copies = places.flatMap(([colo, country]) =>
    EVERYWHERE.map((name) => {
      const { worker } = homeOf(name);
      const { durableObjectNamespaces: _, durableObjectStorage: __, modules, ...rest } = worker;
      const rig = rigs[name as keyof typeof rigs];
      const bindings = [
        ...worker.bindings.map((binding) => seenFrom(colo, name, binding)),
        { name: "REHEARSAL", json: JSON.stringify({ colo, country, isolates, port }) },
        { name: "REHEARSAL_HOME", service: { name: "gateway" } },
      ];
      const own = { bindings, modules: rig ? [...rig, ...modules.slice(1)] : modules };
      return {
        name: `${name}@${colo}`,
        worker: { ...rest, ...own, cacheApiOutbound: { name: `cache@${colo}` } },
      };
    }),
  );
  homeOf("gateway").worker.modules.splice(0, 1, home, ...rigs.gateway.slice(1));

  const kv = await kvEmulator(join(data.state, "kv"));
  const namespaces = (await Promise.all(WORKER_NAMES.map(readManifest))).flatMap(
    (each) => each.kv_namespaces,
  );
  const kvBindings = namespaces.map(({ binding }) => ({
    name: binding,
    service: kvService(binding),
  }));
  const cacheOf = async (name: string) => ({
    ...(await cacheService(join(data.cache, name))),
    name,
  });
  return {
    services: [
      ...described,
      ...copies,
      ...kv.services,
      {
        name: "kv-filter",
        worker: {
          compatibilityDate: homeOf("gateway").worker.compatibilityDate,
          modules: [kvFilter],
          bindings: [...kvBindings, { name: "LAG_MS", json: String(kvLagMs) }],
        },
      },
      ...(await Promise.all(["cache", ...places.map(([colo]) => `cache@${colo}`)].map(cacheOf))),
      {
        name: "internet",
        network: { allow: ["public", "private"], tlsOptions: { trustBrowserCas: true } },
      },
    ] as Service[],
    extensions: kv.extensions,
    sockets: places.map(([colo], index) => ({
      name: colo,
      address: `127.0.0.1:${port + index}`,
      service: { name: `gateway@${colo}` },
      http: {},
    })),
  };
}

/** A Worker as `deploy` would configure it: with none of the bindings of `selvedge start`. */
async function describe(name: WorkerName, { project, data, adminToken }: NetworkOptions) {
  const manifest = await readManifest(name);
  const services = await workerServices(name, {
    manifest,
    vars: {
      CONFIG: project.config,
      REHEARSAL_SERVICES: manifest.services.map(({ binding }) => binding),
      ...secretsFor(name, project),
      ...(name === "api" && { SELVEDGE_TOKEN: adminToken }),
    },
    localServices: [],
    assetsFolder: name === "mcp" ? data.specs : join(bundleFolder(name), "assets"),
    stateFolder: join(data.state, name),
  });
  const { worker } = services[0] as WorkerService;
  worker.bindings = worker.bindings.map((each) =>
    "kvNamespace" in each ? seenFrom("home", name, each) : each,
  );
  return services;
}

/** A binding in a data centre: its own Workers and view of KV, and everybody's Durable Objects. */
function seenFrom(place: string, worker: WorkerName, binding: Worker_Binding): Worker_Binding {
  const { name } = binding;
  if ("kvNamespace" in binding) {
    const props = { json: JSON.stringify({ place, namespace: name }) };
    return { name, kvNamespace: { name: "kv-filter", props } };
  }
  if ("durableObjectNamespace" in binding) {
    return {
      name,
      durableObjectNamespace: { ...binding.durableObjectNamespace, serviceName: worker },
    };
  }
  const target = "service" in binding && (binding.service?.name as WorkerName);
  return target && EVERYWHERE.includes(target)
    ? { name, service: { name: `${target}@${place}` } }
    : binding;
}
