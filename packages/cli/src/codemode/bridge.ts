import { type JSONRPCMessage, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { asObject } from "@selvedge/openapi-index";
import { reasonOf } from "./sources.ts";

const SERVER_ERROR = -32_000;

/** Passes messages between stdio and an MCP endpoint, unchanged, until stdin ends. */
export async function bridge(url: URL, token: string): Promise<void> {
  const local = new StdioServerTransport();
  const requestInit = { headers: { authorization: `Bearer ${token}` } };
  const remote = new StreamableHTTPClientTransport(url, { requestInit });
  /** The client's requests that have no answer yet. */
  const open = new Map<unknown, AbortController>();

  // Sending fails only if the client has gone, and then nobody waits for the message.
  const toClient = (message: JSONRPCMessage) => void local.send(message).catch(() => {});

  function fail(id: string | number, reason: string): void {
    const error = { code: SERVER_ERROR, message: `${url.origin}: ${reason}` };
    if (open.delete(id)) toClient({ jsonrpc: "2.0", id, error });
  }

  local.onmessage = (message: JSONRPCMessage) => {
    if ("method" in message && message.method === "notifications/cancelled") {
      // Over HTTP, hanging up cancels a call in every revision.
      open.get(message.params?.requestId)?.abort();
      open.delete(message.params?.requestId);
    } else if ("method" in message && "id" in message) {
      const hangUp = new AbortController();
      open.set(message.id, hangUp);
      const onRequestStreamEnd = () => fail(message.id, "the connection ended before the answer");
      remote
        .send(message, { requestSignal: hangUp.signal, onRequestStreamEnd })
        .catch((error) => fail(message.id, reasonOf(error)));
    } else {
      remote.send(message).catch((error) => console.error(reasonOf(error)));
    }
  };
  remote.onmessage = (message: JSONRPCMessage) => {
    if (!("method" in message)) open.delete(message.id);
    const { protocolVersion } = asObject("result" in message && message.result);
    if (typeof protocolVersion === "string") remote.setProtocolVersion(protocolVersion);
    toClient(message);
  };

  const ended = new Promise((resolve) => process.stdin.once("close", resolve).once("end", resolve));
  await Promise.all([remote.start(), local.start()]);
  await ended;
  await remote.close();
}
