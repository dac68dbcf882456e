import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { mainOriginOf } from "@selvedge/config";
import type { Command } from "commander";
import { givenAdminToken, keptAdminToken, TOKEN_FILE } from "../admin-token.ts";
import { Account } from "../deploy/account.ts";
import { attachDomains } from "../deploy/domains.ts";
import { excesses, measure } from "../deploy/limits.ts";
import { GATEWAY, ignoredKeys, obstacles, planOf, unreachableServices } from "../deploy/plan.ts";
import { type StagedWorker, stage, stageAdminWorker } from "../deploy/stage.ts";
import { upload } from "../deploy/upload.ts";
import { wrangler } from "../deploy/wrangler.ts";
import { UsageError } from "../errors.ts";
import { loadProject, missingSecrets, type Project } from "../project.ts";
import { WORKER_NAMES } from "../workers.ts";
import { doctor } from "./doctor.ts";

/** Beside `selvedge.toml`, so that each deployment keeps its own token. */
const TOKEN_FOLDER = ".selvedge/deployed";
/** How long a new name may take to get its DNS record and its certificate. */
const SETTLE_MS = 120_000;

interface Flags {
  config?: string;
  origin?: string;
  url?: string;
  replaceDns?: boolean;
  dryRun?: boolean;
}

export function registerDeploy(program: Command): void {
  program
    .command("deploy")
    .description("deploy every Worker to Cloudflare, in dependency order, and run doctor")
    .option("--config <file>", "the configuration (default: selvedge.toml)")
    .option("--origin <url>", "the site to stand in front of")
    .option("--replace-dns", "let deploy.domains replace DNS records and other Workers' domains")
    .option("--url <url>", "where doctor looks afterwards (default: the dashboard's host)")
    .option("--dry-run", "check each Worker against the platform's limits, offline, and stop")
    .action(deploy);
}

async function deploy(flags: Flags): Promise<void> {
  const project = await loadProject(flags.config, { origin: flags.origin });
  const gaps = review(project);
  if (gaps.length > 0 && !flags.dryRun) throw new UsageError(`Deploying needs ${gaps.join("; ")}`);

  const staging = await mkdtemp(join(tmpdir(), "selvedge-deploy-"));
  try {
    const account = flags.dryRun ? undefined : await Account.open(staging);
    const plan = planOf(project.config, (await account?.workersDev()) ?? "example.workers.dev");
    const source = flags.dryRun ? withoutModel(project) : project;
    const staged = await Promise.all(
      WORKER_NAMES.map((worker) => stage(worker, source, plan, staging)),
    );
    // All are checked before any is sent, so that a refusal leaves no half-updated site.
    for (const each of staged) await check(each);
    if (!account) {
      console.log("Every Worker is within the platform's limits. Nothing was sent.");
      for (const gap of gaps) console.log(`Deploying also needs ${gap}.`);
      return;
    }

    const data = join(project.folder, TOKEN_FOLDER);
    await upload(staged, account, project, givenAdminToken() ?? (await keptAdminToken(data)));
    if (plan.needsAdminWorker) await wrangler(["deploy"], await stageAdminWorker(staging));
    const { domains } = project.config.deploy;
    if (domains.length > 0) await attachDomains(account, GATEWAY, domains, !!flags.replaceDns);
    await finish(`https://${plan.adminHost}`, data, flags);
  } finally {
    await rm(staging, { recursive: true, force: true });
  }
}

/** The search model takes a download and minutes, and counts towards no limit. */
function withoutModel({ config, ...project }: Project): Project {
  return { ...project, config: { ...config, codemode: { ...config.codemode, model: false } } };
}

/** Refuses what cannot work on Cloudflare, and gives what is still missing. */
function review(project: Project): string[] {
  const { config } = project;
  const refusals = obstacles(config);
  if (refusals.length > 0) throw new UsageError([...new Set(refusals)].join("\n"));
  const ignored = ignoredKeys(config);
  if (ignored.length > 0) console.log(`Left out, as only start uses them: ${ignored.join(", ")}.`);
  for (const url of unreachableServices(config)) {
    console.warn(`Cloudflare cannot reach ${url}, so calls to it will fail.`);
  }
  const hasOrigin = mainOriginOf(config) || config.deploy.routes.length > 0;
  return [
    ...(hasOrigin ? [] : ["deploy.routes or an origin, in selvedge.toml or as --origin"]),
    ...missingSecrets(project).map((name) => `the environment variable ${name}`),
  ];
}

async function check(staged: StagedWorker): Promise<void> {
  const { name } = staged.manifest;
  const usage = await measure(staged);
  const size = `${(usage.uploadBytes / 2 ** 20).toFixed(2)} MiB`;
  console.log(`${name.padEnd(20)} ${size.padStart(9)}, starts in ${Math.ceil(usage.startupMs)} ms`);
  const over = excesses(usage);
  if (over.length > 0) throw new UsageError(`${name} has ${over.join("; ")}`);
}

async function finish(adminUrl: string, data: string, { url }: Flags): Promise<void> {
  console.log(`Deployed.

  Dashboard    ${adminUrl}/_edge/
  API          ${adminUrl}/client/v4
  MCP          ${adminUrl}/mcp
  Admin token  the one in ${givenAdminToken() ? "SELVEDGE_TOKEN" : join(data, TOKEN_FILE)}
`);
  // Another API's names are not this deployment's on the internet, so the token must not go there.
  if (process.env.CLOUDFLARE_API_BASE_URL && !url) {
    return console.log("CLOUDFLARE_API_BASE_URL is set, so doctor runs only with --url.");
  }
  await doctor({ url: url ?? adminUrl, data }, SETTLE_MS);
}
