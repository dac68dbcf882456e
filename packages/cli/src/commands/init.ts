import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import type { Command } from "commander";
import { UsageError } from "../errors.ts";
import { CONFIG_FILE, checkFlags } from "../project.ts";

export function registerInit(program: Command): void {
  program
    .command("init")
    .description(`write a ${CONFIG_FILE} to start from`)
    .option("--origin <url>", "the site to stand in front of")
    .action(async ({ origin }: { origin?: string }) => {
      checkFlags({ origin });
      if (existsSync(CONFIG_FILE)) throw new UsageError(`${CONFIG_FILE} already exists`);
      await writeFile(CONFIG_FILE, template(origin), { flag: "wx" });
      console.log(`Wrote ${CONFIG_FILE}. Next: selvedge start`);
    });
}

function template(origin: string | undefined): string {
  return `## The site that Selvedge stands in front of. With none, it serves a demo.
${origin ? `origin = ${JSON.stringify(origin)}` : '# origin = "https://origin.example.com"'}

## APIs for agents to use, beside Selvedge's own. Secrets are named here, never written.
# [apis.github]
# spec = "specs/github.json"
# bearer_env = "GITHUB_TOKEN"
# read_only = true

## Other MCP servers, behind the same two tools.
# [mcp_servers.docs]
# url = "https://docs.example.com/mcp"

## Where images may come from, beside the origin.
# [images]
# allowed_origins = ["https://cdn.example.com"]

## Where \`selvedge deploy\` puts the gateway. Behind a route it needs no origin.
# [deploy]
# routes = [{ pattern = "example.com/*", zone_name = "example.com" }]
`;
}
