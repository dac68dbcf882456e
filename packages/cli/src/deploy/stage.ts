import { cp, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { compileAll } from "../codemode/keeper.ts";
import type { Project } from "../project.ts";
import { bundleFolder, type Manifest, readManifest, type WorkerName } from "../workers.ts";
import { ADMIN_WORKER, GATEWAY, type Plan } from "./plan.ts";

/** A folder that `wrangler deploy` can upload as it is. */
export interface StagedWorker {
  worker: WorkerName;
  folder: string;
  manifest: Manifest;
}

export async function stage(
  worker: WorkerName,
  project: Project,
  plan: Plan,
  parent: string,
): Promise<StagedWorker> {
  const folder = join(parent, worker);
  await cp(bundleFolder(worker), folder, { recursive: true });
  if (worker === "mcp") {
    await mkdir(join(folder, "assets"), { recursive: true });
    await compileAll(project, join(folder, "assets"));
  }
  const built = await readManifest(worker);
  const manifest = {
    ...built,
    vars: { ...built.vars, CONFIG: plan.config },
    ...(worker === "gateway" && {
      routes: project.config.deploy.routes,
      workers_dev: plan.isOnWorkersDev,
      preview_urls: false,
    }),
  };
  await writeManifest(folder, manifest);
  return { worker, folder, manifest };
}

export function writeManifest(folder: string, manifest: object): Promise<void> {
  return writeFile(join(folder, "wrangler.json"), JSON.stringify(manifest, null, 2));
}

/** A Worker has one name on workers.dev, so a second takes a Worker that passes requests on. */
export async function stageAdminWorker(parent: string): Promise<string> {
  const folder = join(parent, "admin");
  await mkdir(folder);
  await writeFile(
    join(folder, "index.js"),
    "export default { fetch: (request, env) => env.GATEWAY.fetch(request) };\n",
  );
  await writeManifest(folder, {
    name: ADMIN_WORKER,
    main: "index.js",
    compatibility_date: (await readManifest("gateway")).compatibility_date,
    services: [{ binding: "GATEWAY", service: GATEWAY }],
    workers_dev: true,
    preview_urls: false,
  });
  return folder;
}
