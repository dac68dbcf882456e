import { styleText } from "node:util";

interface Running {
  url: string;
  /** Undefined for the demo site. */
  origin: string | undefined;
  data: string;
  /** Undefined if the user set it: their secret is not ours to print. */
  token: string | undefined;
}

export function banner({ url, origin, data, token }: Running): string {
  const rows = [
    ["Site", `${url}/  (in front of ${origin ?? "the demo site"})`],
    ["Dashboard", `${url}/_edge/`],
    ["Speed test", `${url}/_edge/speed`],
    ["API", `${url}/client/v4`],
    ["MCP", `${url}/mcp`],
    ["Admin token", token ?? "as set in SELVEDGE_TOKEN"],
    ["Data", data],
  ];
  const headers = { Authorization: token ? `Bearer ${token}` : `Bearer \${SELVEDGE_TOKEN}` };
  const entry = { mcpServers: { selvedge: { type: "http", url: `${url}/mcp`, headers } } };
  return [
    styleText("bold", "Selvedge is running. Ctrl-C stops it."),
    "",
    ...rows.map(([label = "", value]) => `  ${styleText("dim", label.padEnd(12))} ${value}`),
    "",
    "Paste this into your MCP client, or give it the URL alone and it will ask you to sign in:",
    "",
    JSON.stringify(entry, null, 2),
  ].join("\n");
}
