import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Command } from "commander";
import { givenAdminToken, keptAdminToken, TOKEN_FILE } from "../admin-token.ts";
import { excesses, measure } from "../deploy/limits.ts";
import { type StagedWorker, stage } from "../deploy/stage.ts";
import { wrangler } from "../deploy/wrangler.ts";
import { UsageError } from "../errors.ts";
import { loadProject, missingSecrets, type Project, secretsFor } from "../project.ts";
import { WORKER_NAMES } from "../workers.ts";

/** Beside `selvedge.toml`, so that each deployment keeps its own token. */
const TOKEN_FOLDER = ".selvedge/deployed";

/** By default Durable Objects keep their old code for minutes, while Workers call the new. */
const NO_OLD_OBJECTS = ["--durable-objects-code-update-mode", "immediate"];

interface Flags {
  config?: string;
  origin?: string;
  dryRun?: boolean;
}

export function registerDeploy(program: Command): void {
  program
    .command("deploy")
    .description("deploy every Worker to Cloudflare, in dependency order")
    .option("--config <file>", "the configuration (default: selvedge.toml)")
    .option("--origin <url>", "the site to stand in front of")
    .option("--dry-run", "check each Worker against the platform's limits, offline, and stop")
    .action(deploy);
}

async function deploy({ config: file, origin, dryRun }: Flags): Promise<void> {
  const project = await loadProject(file, { origin });
  const gaps = [
    ...(project.config.origin ? [] : ["an origin, in selvedge.toml or as --origin"]),
    ...missingSecrets(project).map((name) => `the environment variable ${name}`),
  ];
  if (gaps.length > 0 && !dryRun) throw new UsageError(`Deploying needs ${gaps.join("; ")}`);

  const staging = await mkdtemp(join(tmpdir(), "selvedge-deploy-"));
  try {
    const staged = await Promise.all(WORKER_NAMES.map((worker) => stage(worker, project, staging)));
    // All are checked before any is sent, so that a refusal leaves no half-updated site.
    for (const each of staged) await check(each);
    if (!dryRun) return await upload(staged, project);
    console.log("Every Worker is within the platform's limits. Nothing was sent.");
    for (const gap of gaps) console.log(`Deploying also needs ${gap}.`);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

async function check(staged: StagedWorker): Promise<void> {
  const { name } = staged.manifest;
  const usage = await measure(staged);
  const size = `${(usage.uploadBytes / 2 ** 20).toFixed(2)} MiB`;
  console.log(`${name.padEnd(20)} ${size.padStart(9)}, starts in ${Math.ceil(usage.startupMs)} ms`);
  const over = excesses(usage);
  if (over.length > 0) throw new UsageError(`${name} has ${over.join("; ")}`);
}

async function upload(staged: StagedWorker[], project: Project): Promise<void> {
  const tokenFolder = join(project.folder, TOKEN_FOLDER);
  const given = givenAdminToken();
  const SELVEDGE_TOKEN = given ?? (await keptAdminToken(tokenFolder));
  for (const { worker, folder } of staged) {
    const secrets = { ...secretsFor(worker, project), ...(worker === "api" && { SELVEDGE_TOKEN }) };
    await writeFile(join(folder, "secrets.json"), JSON.stringify(secrets), { mode: 0o600 });
    await wrangler(["deploy", "--secrets-file", "secrets.json", ...NO_OLD_OBJECTS], folder);
  }
  const where = given ? "SELVEDGE_TOKEN" : join(tokenFolder, TOKEN_FILE);
  console.log(`Deployed. The admin token is the one in ${where}.`);
}
