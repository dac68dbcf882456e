import { join } from "node:path";
import { WorkerdProcess } from "@selvedge/cli/runtime/workerd-process";
import { secretBinding } from "@selvedge/config";
import { temporaryFolder } from "@selvedge/testing";
import { build } from "esbuild";

const OBJECTS = {
  DAYS: "BenchShard",
  RAW: "RawRows",
  OUTBOXES: "ClickHouseOutbox",
  VISITOR_KEY: "VisitorKey",
};

interface ClickHouseLogin {
  url: string;
  database: string;
  username: string;
  password: string;
}

function bindingsFor({ password, ...clickhouse }: ClickHouseLogin) {
  const analytics = { clickhouse: { ...clickhouse, password_env: "PASSWORD" } };
  return [
    { name: "CONFIG", json: JSON.stringify({ analytics }) },
    { name: secretBinding("PASSWORD"), text: password },
  ];
}

export type Contenders = Awaited<ReturnType<typeof startContenders>>;

/** Starts `contenders.worker.ts` in workerd, with its Durable Objects on disk. */
export async function startContenders(clickHouse?: ClickHouseLogin) {
  const { outputFiles } = await build({
    entryPoints: [join(import.meta.dirname, "contenders.worker.ts")],
    bundle: true,
    format: "esm",
    external: ["cloudflare:*", "node:*"],
    write: false,
  });
  const folder = temporaryFolder();
  const worker = {
    modules: [{ name: "index.js", esModule: outputFiles[0]?.text ?? "" }],
    compatibilityDate: "2026-12-01",
    bindings: [
      { name: "ORIGIN", text: "http://origin.example" },
      ...(clickHouse ? bindingsFor(clickHouse) : []),
      { name: "ANALYTICS", service: { name: "bench", entrypoint: "Analytics" } },
      ...Object.entries(OBJECTS).map(([name, className]) => ({
        name,
        durableObjectNamespace: { className },
      })),
    ],
    durableObjectNamespaces: Object.values(OBJECTS).map((className) => ({
      className,
      uniqueKey: className,
      enableSql: true,
    })),
    durableObjectStorage: { localDisk: "disk" },
  };
  const workerd = new WorkerdProcess({
    configure: async () => ({
      services: [
        { name: "bench", worker },
        { name: "internet", network: { allow: ["local"] } },
        { name: "disk", disk: { path: folder.path, writable: true } },
      ],
      sockets: [{ name: "http", address: "127.0.0.1:0", service: { name: "bench" }, http: {} }],
    }),
    onLog: console.error,
  });
  await workerd.start();
  return {
    pid: workerd.pid,
    async call<Result>(action: string, input: object = {}): Promise<Result> {
      const response = await fetch(`http://127.0.0.1:${workerd.port}/${action}`, {
        method: "POST",
        body: JSON.stringify(input),
      });
      if (!response.ok) throw new Error(`${action}: ${await response.text()}`);
      return (await response.json()) as Result;
    },
    stop: () => workerd.stop().then(folder.remove),
  };
}
