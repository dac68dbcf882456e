import { once } from "node:events";
import { givenAdminToken, keptAdminToken } from "@selvedge/cli/admin-token";
import { loadProject } from "@selvedge/cli/project";
import { openDataFolder } from "@selvedge/cli/runtime/data-folder";
import { mainOriginOf } from "@selvedge/config";
import { startDemoSite } from "@selvedge/demo";
import { Command, InvalidArgumentError } from "commander";
import { MAX_DATA_CENTRES, startRehearsal } from "./index.ts";

const between = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`Expected a whole number from ${least} to ${most}.`);
};

const program = new Command("./run rehearse")
  .description("run the Workers as several simulated Cloudflare data centres, on consecutive ports")
  .option("--data-centres <number>", "how many", between(1, MAX_DATA_CENTRES), 3)
  .option("--isolates <number>", "gateway isolates in each", between(1, 16), 2)
  .option(
    "--kv-lag <seconds>",
    "how long a data centre keeps what it read from KV",
    between(0, 600),
    60,
  )
  .option("--config <file>", "the configuration (default: selvedge.toml, if there is one)")
  .option("--origin <url>", "the site to stand in front of (default: a demo site)")
  .option("--port <number>", "the first port; 0 picks free ones (default: 8787)", Number)
  .option("--data <folder>", "where to keep the data", ".selvedge/rehearsal");
const {
  dataCentres,
  isolates,
  kvLag,
  config: file,
  data: folder,
  ...flags
} = program.parse().opts();

try {
  const project = await loadProject(file, flags);
  const data = await openDataFolder(folder);
  const demo = mainOriginOf(project.config) ? undefined : await startDemoSite();
  try {
    project.config.origin ??= demo?.url;
    const given = givenAdminToken();
    const adminToken = given ?? (await keptAdminToken(data.path));
    const { port } = project.config;
    const options = {
      project,
      data,
      adminToken,
      port,
      dataCentres,
      isolates,
      kvLagMs: kvLag * 1000,
    };
    const stopped = Promise.race([once(process, "SIGINT"), once(process, "SIGTERM")]);
    const { urls, stop } = await startRehearsal(options, console.error);
    for (const [index, url] of urls.entries()) console.log(`Data centre ${index + 1}  ${url}`);
    if (!given) console.log(`Admin token    ${adminToken}`);
    await stopped;
    await stop();
  } finally {
    await Promise.all([demo?.close(), data.release()]);
  }
} catch (error) {
  program.error((error as Error).message);
}
