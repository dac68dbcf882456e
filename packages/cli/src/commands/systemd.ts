import { realpathSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Command } from "commander";
import { UsageError } from "../errors.ts";
import { CONFIG_FILE, configuredData, loadProject } from "../project.ts";
import { SERVICE_DATA, systemdUnit } from "../runtime/systemd.ts";
import { findCaddy } from "../tls/install.ts";

interface Flags {
  config: string;
  data?: string;
  user: string;
}

export function registerSystemd(program: Command): void {
  program
    .command("systemd")
    .description("print a systemd unit that runs this Selvedge")
    .option("--config <file>", "the configuration", CONFIG_FILE)
    .option("--data <folder>", `the data folder (default: ${SERVICE_DATA})`)
    .option("--user <name>", "the unprivileged user to run as", "selvedge")
    .action(printUnit);
}

async function printUnit({ config, data, user }: Flags): Promise<void> {
  if (!/^[a-z_][\w-]*$/i.test(user) || user === "root") {
    throw new UsageError("--user: expected the name of a user other than root");
  }
  const project = await loadProject(config);
  const { tls, access_log } = project.config;
  const log = typeof access_log === "object" && access_log.path;
  // The service may not write to its own installation, so Caddy is installed now.
  const programs = [process.execPath, ...(tls ? [await findCaddy()] : [])];
  const unit = systemdUnit({
    command: [process.execPath, realpathSync(process.argv[1] ?? ""), "start"],
    config: resolve(config),
    user,
    data: data ? resolve(data) : configuredData(project),
    writable: log ? [dirname(resolve(project.folder, log))] : [],
    path: [...new Set([...programs.map(dirname), "/usr/bin", "/bin"])].join(":"),
  });
  process.stdout.write(unit);
}
