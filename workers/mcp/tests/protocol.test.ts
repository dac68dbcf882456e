import { execFile } from "node:child_process";
import { once } from "node:events";
import { request } from "node:http";
import { createRequire } from "node:module";
import { promisify } from "node:util";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { startOrigin, startSelvedge, type TestSelvedge, temporaryFolder } from "@selvedge/testing";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";

// On a host that is not ours, /mcp is the site's.
const site = await startOrigin((_, response) => response.writeHead(404).end());
let selvedge: TestSelvedge;

beforeAll(async () => {
  selvedge = await startSelvedge({
    origin: site.url,
    processes: ["mcp", "sandbox"],
    config: { codemode: { allowed_origins: ["https://inspector.example.com"] } },
  });
});
afterAll(() => Promise.all([selvedge?.stop(), site.close()]));

test("serves the SDK's earlier client", async () => {
  const client = new Client({ name: "old", version: "1" });
  const requestInit = { headers: { authorization: `Bearer ${selvedge.token}` } };
  await client.connect(
    new StreamableHTTPClientTransport(new URL("/mcp", selvedge.url), { requestInit }),
  );
  const { content } = await client.callTool({
    name: "execute",
    arguments: { code: "async () => zoneId" },
  });
  expect(content).toEqual([{ type: "text", text: `"${selvedge.zoneId}"` }]);
});

test.each([
  [{}, 401],
  [{ authorization: "Bearer wrong" }, 401],
  [{ origin: "https://other.example.com" }, 403],
  [{ origin: "null" }, 403],
])("answers %j with %i", async (headers, status) => {
  expect((await fetch(`${selvedge.url}/mcp`, { method: "POST", headers })).status).toBe(status);
});

test("takes a message of 4 MiB, and refuses a longer one unread", async () => {
  const limit = 4 * 2 ** 20;
  async function statusOf(length: number, body: string) {
    const headers = {
      authorization: `Bearer ${selvedge.token}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      "content-length": length,
    };
    const sent = request(`${selvedge.url}/mcp`, { method: "POST", headers, agent: false });
    sent.on("error", () => {}).write(body);
    const [{ statusCode }] = await once(sent, "response");
    sent.destroy();
    return statusCode;
  }
  const ping = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });
  expect(await statusOf(limit, ping.padEnd(limit))).toBe(200);
  expect(await statusOf(limit + 1, ping)).toBe(413);
});

test("lets a page on an allowed origin call", async () => {
  const origin = "https://inspector.example.com";
  const { status, headers } = await fetch(`${selvedge.url}/mcp`, {
    method: "OPTIONS",
    headers: { origin },
  });
  expect([status, headers.get("access-control-allow-origin")]).toEqual([204, origin]);
});

test.each(["server-initialize", "ping", "tools-list", "dns-rebinding-protection"])(
  "passes the conformance scenario %s",
  async (scenario) => {
    // The suite cannot send a token. This adds one, and leaves Host and Origin as they are.
    const proxy = await startOrigin((incoming, outgoing) => {
      const headers = { ...incoming.headers, authorization: `Bearer ${selvedge.token}` };
      const options = { method: incoming.method, headers };
      incoming.pipe(
        request(`${selvedge.url}/mcp`, options, (reply) => {
          reply.pipe(outgoing.writeHead(reply.statusCode ?? 502, reply.headers));
        }),
      );
    });
    const folder = temporaryFolder();
    onTestFinished(() => proxy.close().then(folder.remove));
    const suite = createRequire(import.meta.url).resolve(
      "@modelcontextprotocol/conformance/dist/index.js",
    );
    const command = [suite, "server", "--url", `${proxy.url}/mcp`, "--scenario", scenario];
    const { stdout } = await promisify(execFile)(process.execPath, command, { cwd: folder.path });
    expect(stdout).toMatch(/Passed: ([1-9])\/\1, 0 failed/);
  },
);
