import {
  Client,
  type ElicitResult,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { Client as LegacyClient } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as LegacyTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

export interface Answer {
  isError: boolean;
  /** The first block: the value as JSON, or the error. */
  text: string;
  /** The other blocks. */
  notes: string;
  // biome-ignore lint/suspicious/noExplicitAny: a test knows the shape that it expects
  value: any;
}

export type Agent = Awaited<ReturnType<typeof connectAgent>>;

interface Options {
  /** Speaks revision 2025-11-25 through the first generation of the SDK, and not 2026-07-28. */
  legacy?: boolean;
  /** Answers the server's questions, as a user would. */
  elicit?(message: string): ElicitResult | Promise<ElicitResult>;
}

async function connect(url: URL, token: string, { legacy, elicit }: Options): Promise<Client> {
  const info = { name: "test", version: "1" };
  const capabilities = elicit ? { elicitation: {} } : {};
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  if (legacy) {
    const client = new LegacyClient(info, { capabilities });
    if (elicit)
      client.setRequestHandler(ElicitRequestSchema, ({ params }) => elicit(params.message));
    await client.connect(new LegacyTransport(url, { requestInit }));
    const callTool = client.callTool.bind(client);
    return Object.assign(client as unknown as Client, {
      callTool: (params: never, options: never) => callTool(params, undefined, options),
    });
  }
  const client = new Client(info, {
    capabilities,
    versionNegotiation: { mode: { pin: "2026-07-28" } },
  });
  if (elicit)
    client.setRequestHandler("elicitation/create", ({ params }) => elicit(params.message));
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
  return client;
}

export async function connectAgent(url: string, token: string, options: Options = {}) {
  const client = await connect(new URL("/mcp", url), token, options);

  async function call(name: string, input: Record<string, unknown>): Promise<Answer> {
    const { content, isError = false } = await client.callTool({ name, arguments: input });
    const [text = "", ...notes] = content.map((block) => (block.type === "text" ? block.text : ""));
    return {
      isError,
      text,
      notes: notes.join("\n"),
      value: isError ? undefined : JSON.parse(text),
    };
  }

  async function valueFrom(name: string, code: string) {
    const answer = await call(name, { code });
    if (answer.isError) throw new Error(answer.text);
    return answer.value;
  }

  return {
    client,
    search: (code: string) => call("search", { code }),
    execute: (code: string, options = {}) => call("execute", { code, ...options }),
    /** These two give the script's value, and throw its error. */
    find: (code: string) => valueFrom("search", code),
    run: (code: string) => valueFrom("execute", code),
  };
}
