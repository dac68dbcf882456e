import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { startDemoSite } from "@selvedge/demo";
import type { Command } from "commander";
import { givenAdminToken, keptAdminToken } from "../admin-token.ts";
import { banner } from "../banner.ts";
import { configuredData, loadProject, missingSecrets, type Project } from "../project.ts";
import { checkAddress } from "../runtime/address.ts";
import {
  type DataFolder,
  DEFAULT_DATA,
  FolderInUseError,
  openDataFolder,
} from "../runtime/data-folder.ts";

interface Flags {
  config?: string;
  origin?: string;
  host?: string;
  port?: number;
  data?: string;
}

export function registerStart(program: Command): void {
  program
    .command("start")
    .description("run Selvedge on this machine")
    .option("--config <file>", "the configuration (default: selvedge.toml, if there is one)")
    .option("--origin <url>", "the site to stand in front of (default: a demo site)")
    .option("--host <address>", "the address to listen on (default: 127.0.0.1)")
    .option("--port <number>", "the port to listen on; 0 picks a free one (default: 8787)", Number)
    .option("--data <folder>", `where to keep the data (default: ${DEFAULT_DATA})`)
    .action(start);
}

async function start({ config: file, data: dataFlag, ...flags }: Flags): Promise<void> {
  const stopRequested = new Promise((resolve) => {
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, resolve);
  });
  const project = await loadProject(file, flags);
  const givenToken = givenAdminToken();
  for (const name of missingSecrets(project)) {
    console.warn(`Warning: ${name} is not set, so the calls that need it will fail.`);
  }
  await checkAddress(project.config);
  const data = await openData(dataFlag ?? configuredData(project), project);
  const demo = project.config.origin ? undefined : await startDemoSite();
  try {
    const origin = project.config.origin ?? demo?.url;
    const adminToken = givenToken ?? (await keptAdminToken(data.path));
    // Imported here because miniflare is large, and no other command needs it.
    const { startStack } = await import("../runtime/stack.ts");
    const stack = await startStack({
      project: { ...project, config: { ...project.config, origin } },
      data,
      adminToken,
      onLog: console.error,
    });
    const token = givenToken ? undefined : adminToken;
    console.log(banner({ url: stack.url, origin: project.config.origin, data: data.path, token }));
    await stopRequested;
    await stack.stop();
  } finally {
    await Promise.all([demo?.close(), data.release()]);
  }
}

/** A second Selvedge that names no folder gets one for its port, and keeps it from then on. */
async function openData(named: string | undefined, { config }: Project): Promise<DataFolder> {
  if (named) return openDataFolder(named);
  const forPort = resolve(DEFAULT_DATA, `../port-${config.port}`);
  if (existsSync(forPort)) return openDataFolder(forPort);
  try {
    return await openDataFolder(DEFAULT_DATA);
  } catch (error) {
    if (!(error instanceof FolderInUseError)) throw error;
    return openDataFolder(forPort);
  }
}
