import { cp, mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { compileAll } from "../codemode/keeper.ts";
import type { Project } from "../project.ts";
import { bundleFolder, type Manifest, readManifest, type WorkerName } from "../workers.ts";

/** A folder that `wrangler deploy` can upload as it is. */
export interface StagedWorker {
  worker: WorkerName;
  folder: string;
  manifest: Manifest;
}

export async function stage(
  worker: WorkerName,
  project: Project,
  parent: string,
): Promise<StagedWorker> {
  const folder = join(parent, worker);
  await cp(bundleFolder(worker), folder, { recursive: true });
  if (worker === "mcp") {
    await mkdir(join(folder, "assets"), { recursive: true });
    await compileAll(project, join(folder, "assets"));
  }
  const built = await readManifest(worker);
  const { data: _data, tls: _tls, deploy, ...config } = project.config;
  const manifest = {
    ...built,
    vars: { ...built.vars, CONFIG: config },
    ...(worker === "gateway" && exposure(deploy)),
  };
  await writeFile(join(folder, "wrangler.json"), JSON.stringify(manifest, null, 2));
  return { worker, folder, manifest };
}

/** With no domain or route, the gateway is served on workers.dev. */
function exposure({ domains, routes }: Project["config"]["deploy"]) {
  const all = [...domains.map((pattern) => ({ pattern, custom_domain: true })), ...routes];
  return { routes: all, workers_dev: all.length === 0 };
}
