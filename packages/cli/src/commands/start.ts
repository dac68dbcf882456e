import { mainOriginOf } from "@selvedge/config";
import type { DemoSite } from "@selvedge/demo";
import type { Command } from "commander";
import { givenAdminToken, keptAdminToken } from "../admin-token.ts";
import { banner } from "../banner.ts";
import { configuredData, loadProject, missingSecrets, type Project } from "../project.ts";
import { freePort } from "../runtime/address.ts";
import { DEFAULT_DATA, openDataFolder } from "../runtime/data-folder.ts";
import { logLine, logWriter } from "../runtime/log.ts";
import { notifyReady } from "../runtime/systemd.ts";

interface Flags {
  config?: string;
  origin?: string;
  host?: string;
  hosts?: string[];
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
    .option("--hosts <names...>", "the site's host names: needed to listen beyond loopback")
    .option("--port <number>", "the port to listen on; 0 picks a free one (default: 8787)", Number)
    .option("--data <folder>", `where to keep the data (default: ${DEFAULT_DATA})`)
    .action(start);
}

async function start({ config: file, data: dataFlag, ...flags }: Flags): Promise<void> {
  // Whoever read the output may have gone, as `head` does. The site goes on without them.
  for (const output of [process.stdout, process.stderr]) output.on("error", () => {});
  const signals = watchSignals();
  const project = await load(file, flags);
  const givenToken = givenAdminToken();
  await freePort(project.config);
  const data = await openDataFolder(dataFlag ?? configuredData(project) ?? DEFAULT_DATA);

  let demo: DemoSite | undefined;
  async function withOrigin(project: Project): Promise<Project> {
    if (mainOriginOf(project.config)) return project;
    demo ??= await (await import("@selvedge/demo")).startDemoSite();
    return { ...project, config: { ...project.config, origin: demo.url } };
  }

  try {
    const adminToken = givenToken ?? (await keptAdminToken(data.path));
    const { startStack } = await import("../runtime/stack.ts");
    const onLog = logWriter(process.stderr.fd);
    const stack = await startStack({ project: await withOrigin(project), data, adminToken, onLog });
    const token = givenToken ? undefined : adminToken;
    console.log(
      banner({ url: stack.url, origin: mainOriginOf(project.config), data: data.path, token }),
    );
    notifyReady();
    while ((await signals.next()) === "reload") {
      try {
        await stack.reload(await withOrigin(await load(file, flags)));
        onLog(logLine("info", "config.reloaded"));
      } catch (error) {
        onLog(logLine("error", "config.reload_failed", { error: (error as Error).message }));
      }
    }
    await stack.stop();
  } finally {
    await Promise.all([demo?.close(), data.release()]);
  }
}

async function load(...source: Parameters<typeof loadProject>): Promise<Project> {
  const project = await loadProject(...source);
  for (const name of missingSecrets(project)) {
    console.warn(`Warning: ${name} is not set, so the calls that need it will fail.`);
  }
  return project;
}

/** What the signals so far ask for. A stop comes first, and several reloads count as one. */
function watchSignals(): { next(): Promise<"reload" | "stop"> } {
  const asked = new Set<"reload" | "stop">();
  let notify = () => {};
  for (const signal of ["SIGHUP", "SIGINT", "SIGTERM"]) {
    process.on(signal, () => {
      asked.add(signal === "SIGHUP" ? "reload" : "stop");
      notify();
    });
  }
  return {
    async next() {
      if (asked.size === 0) await new Promise<void>((resolve) => (notify = resolve));
      asked.delete("reload");
      return asked.has("stop") ? "stop" : "reload";
    },
  };
}
