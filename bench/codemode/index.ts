import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { replaceFile, setStatus } from "@selvedge/cli/codemode/files";
import { LEXICON_FILE } from "@selvedge/contract/sandbox";
import { startSelvedge } from "@selvedge/testing";
import { connectAgent } from "../../workers/mcp/tests/agent.ts";
import { startToolServer } from "../../workers/mcp/tests/tool-servers.ts";
import { DOCUMENTS, documentPath } from "./documents.ts";
import { measureDrift, measureStripe } from "./memory.ts";
import { measureDescribe, measureSearch, measureToolCost } from "./quality.ts";
import { measureSpeed } from "./speed.ts";
import { lexiconBytes } from "./tasks.ts";

const SERVERS = ["docs", "issues", "calendar", "warehouse", "monitoring"];

const upstream = await startToolServer();
const selvedge = await startSelvedge({
  processes: ["mcp", "sandbox"],
  config: {
    default_api: "cloudflare",
    apis: Object.fromEntries(DOCUMENTS.map((name) => [name, { spec: documentPath(name) }])),
    mcp_servers: Object.fromEntries(SERVERS.map((name) => [name, { url: upstream.url }])),
  },
});
try {
  const lexicon = join(selvedge.dataFolder, "cache/specs", LEXICON_FILE);
  await replaceFile(lexicon, gzipSync(await lexiconBytes()));
  await setStatus(lexicon, { version: "bench" });
  const agent = await connectAgent(selvedge.url, selvedge.token);
  await measureStripe(selvedge, agent);
  await measureToolCost(agent);
  await measureSpeed(selvedge, agent);
  await measureDrift(selvedge, agent);
  await measureSearch(selvedge);
  await measureDescribe(selvedge);
} finally {
  await Promise.all([selvedge.stop(), upstream.close()]);
}
