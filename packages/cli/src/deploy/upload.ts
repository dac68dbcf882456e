import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { type Project, secretsFor } from "../project.ts";
import type { Account } from "./account.ts";
import { GATEWAY } from "./plan.ts";
import { type StagedWorker, writeManifest } from "./stage.ts";
import { wrangler } from "./wrangler.ts";

/** By default Durable Objects keep their old code for minutes, while Workers call the new. */
const NO_OLD_OBJECTS = ["--durable-objects-code-update-mode", "immediate"];

const ANALYZER = { binding: "GATEWAY", service: GATEWAY, entrypoint: "PageAnalyzer" };

/** Sends the Workers in their order. Each step can be repeated. */
export async function upload(
  staged: StagedWorker[],
  account: Account,
  project: Project,
  adminToken: string,
): Promise<void> {
  async function send({ worker, folder, manifest }: StagedWorker, more: object[] = []) {
    const kv_namespaces = await Promise.all(
      manifest.kv_namespaces.map(async ({ binding }) => ({
        binding,
        id: await account.namespaceOf(manifest.name, binding),
      })),
    );
    const services = [...manifest.services, ...more];
    await writeManifest(folder, { ...manifest, kv_namespaces, services });
    const secrets = {
      ...secretsFor(worker, project),
      ...(worker === "api" && { SELVEDGE_TOKEN: adminToken }),
    };
    await writeFile(join(folder, "secrets.json"), JSON.stringify(secrets), { mode: 0o600 });
    await wrangler(["deploy", "--secrets-file", "secrets.json", ...NO_OLD_OBJECTS], folder);
  }

  for (const each of staged) await send(each);
  // The gateway binds to the API, so the API can bind to the gateway only now.
  for (const each of staged) if (each.worker === "api") await send(each, [ANALYZER]);
}
