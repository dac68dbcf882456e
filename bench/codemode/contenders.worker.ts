import { DynamicWorkerExecutor } from "@cloudflare/codemode";
import { openApiMcpServer } from "@cloudflare/codemode/mcp";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTransport } from "@modelcontextprotocol/sdk/inMemory.js";
import { CodeMode, dynamicWorkerSandbox } from "@selvedge/codemode";

// Three ways to run one search script in a fresh isolate. Each answers with the result as JSON.

interface Env {
  LOADER: WorkerLoader;
  DOCUMENT: string;
  EXPANDED: string;
}

type Search = (code: string) => Promise<string | undefined>;

const CONTENDERS: Record<string, (env: Env) => Promise<Search>> = {
  async selvedge({ LOADER, DOCUMENT }) {
    const apis = { api: { spec: JSON.parse(DOCUMENT) } };
    const codeMode = new CodeMode({ sandbox: dynamicWorkerSandbox(LOADER), apis });
    return async (code) => (await codeMode.search(code, {})).content[0]?.text;
  },

  async inlined({ LOADER, EXPANDED }) {
    return async (code) => {
      const main = `const spec = ${EXPANDED};
        export default { fetch: async () => Response.json(await (${code})()) };`;
      const worker = LOADER.load({
        compatibilityDate: "2026-12-01",
        mainModule: "main.js",
        modules: { "main.js": main },
        globalOutbound: null,
      });
      return (await worker.getEntrypoint().fetch("https://search.invalid")).text();
    };
  },

  async library({ LOADER, DOCUMENT }) {
    const executor = new DynamicWorkerExecutor({ loader: LOADER });
    const server = openApiMcpServer({
      spec: JSON.parse(DOCUMENT),
      executor,
      request: async () => null,
    });
    const client = new Client({ name: "bench", version: "1" });
    const [near, far] = InMemoryTransport.createLinkedPair();
    await Promise.all([server.connect(far), client.connect(near)]);
    return async (script) => {
      const code = `async () => { const spec = await codemode.spec(); return (${script})(); }`;
      const { content } = await client.callTool({ name: "search", arguments: { code } });
      return (content as { text: string }[])[0]?.text;
    };
  },
};

let search: Search | undefined;

export default {
  async fetch(request: Request, env: Env): Promise<Response> {
    search ??= await CONTENDERS[new URL(request.url).pathname.slice(1)]?.(env);
    return new Response(await search?.(await request.text()));
  },
};
