import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";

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

/** The SDK's current client, speaking revision 2026-07-28. */
export async function connectAgent(url: string, token: string) {
  const client = new Client(
    { name: "test", version: "1" },
    { versionNegotiation: { mode: { pin: "2026-07-28" } } },
  );
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  await client.connect(new StreamableHTTPClientTransport(new URL("/mcp", url), { requestInit }));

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
