import type { Command } from "commander";
import { type RemoteOptions, targetOf, withRemoteOptions } from "../remote.ts";

export function registerMcp(program: Command): void {
  const command = program
    .command("mcp")
    .description("serve a running Selvedge's MCP server on stdio");
  withRemoteOptions(command).action(async (options: RemoteOptions) => {
    const { url, token } = await targetOf("/mcp", options);
    // Imported here because the SDK is large, and no other command needs it.
    const { bridge } = await import("../codemode/bridge.ts");
    await bridge(url, token);
  });
}
