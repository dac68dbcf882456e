#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ConfigError } from "@selvedge/config";
import { Command } from "commander";
import { registerAnalytics } from "./commands/analytics.ts";
import { registerBackup } from "./commands/backup.ts";
import { registerDeploy } from "./commands/deploy.ts";
import { registerDoctor } from "./commands/doctor.ts";
import { registerHashes } from "./commands/hashes.ts";
import { registerInit } from "./commands/init.ts";
import { registerMcp } from "./commands/mcp.ts";
import { registerSpeed } from "./commands/speed.ts";
import { registerStart } from "./commands/start.ts";
import { registerSystemd } from "./commands/systemd.ts";
import { UsageError } from "./errors.ts";
import { ROOT } from "./workers.ts";

const manifest = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
const program = new Command("selvedge").description(manifest.description).version(manifest.version);

registerStart(program);
registerInit(program);
registerDeploy(program);
registerDoctor(program);
registerBackup(program);
registerSystemd(program);
registerAnalytics(program);
registerHashes(program);
registerSpeed(program);
registerMcp(program);

try {
  await program.parseAsync();
} catch (error) {
  // A system error, such as a missing file or a full disk, already names its cause and its path.
  const isSystemError = error instanceof Error && "syscall" in error;
  if (!(error instanceof UsageError || error instanceof ConfigError || isSystemError)) throw error;
  console.error(error.message);
  process.exit(1);
}
