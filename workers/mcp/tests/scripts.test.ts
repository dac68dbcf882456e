import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { CLI, startSelvedge } from "@selvedge/testing";
import sharp from "sharp";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connectAgent } from "./agent.ts";
import { startMockApi } from "./mock-api.ts";

const shop = await startMockApi();
let edge;
let agent;
beforeAll(async () => {
  const config = { default_api: "shop", apis: { shop: { spec: shop.spec } } };
  edge = await startSelvedge({ processes: ["mcp", "sandbox"], config });
  agent = await connectAgent(edge.url, edge.token);
});
afterAll(() => Promise.all([edge?.stop(), shop.close()]));

test("a script may have types, and use Buffer", async () => {
  const code = `async (): Promise<string[]> => {
    const { result } = await api.request<Uint8Array>({method: "POST", path: "/echo", body: Buffer.from("w6k_", "base64url")});
    return ["utf8", "base64", "base64url"].map((as: string) => Buffer.from(result).toString(as));
  }`;
  expect(await agent.run(code)).toEqual(["é?", "w6k/", "w6k_"]);
});

test("store keeps JSON for one token, between tools, and a dry run leaves it alone", async () => {
  await agent.find(`await store.set("a", {n: [1]}); 0`);
  const dry = await agent.execute(`await store.set("a", 2); store.get("a")`, { dry_run: true });
  expect([dry.value, await agent.run(`store.get("a")`)]).toEqual([2, { n: [1] }]);
  const other = await connectAgent(edge.url, await edge.createToken("*:read"));
  expect(await other.run(`(await store.get("a")) ?? "none"`)).toBe("none");

  const fill = (count, length) =>
    `for (let n = 0; n < ${count}; n++) await store.set("k" + n, "x".repeat(${length})); 0`;
  expect((await other.execute(fill(1, 2 ** 20 - 1))).text).toContain("1048576 bytes at most");
  await other.run(fill(20, 2 ** 20 - 2));
  expect((await other.execute(`store.set("more", 1)`)).text).toContain("20971520 bytes");
});

test("a result that was cut can be read on", async () => {
  const { notes } = await agent.execute("Array.from({length: 20000}, (_, n) => ({n}))");
  const [whole] = /\(await store.get\(".*?"\)\)/.exec(notes);
  expect(await agent.run(`${whole}.slice(-1)`)).toEqual([{ n: 19_999 }]);
});

test("paginate joins the pages of a list", async () => {
  const ids = (max) =>
    agent.run(`(await api.paginate({path: "/orders"}, ${max})).map(({id}) => id).join()`);
  expect([await ids(), await ids(3)]).toEqual(["a1,b1,a2,b2,a3,b3", "a1,b1,a2"]);
});

test("an image in a result comes back as an image", async () => {
  const create = { width: 4, height: 4, channels: 3, background: "red" };
  const data = (await sharp({ create }).png().toBuffer()).toString("base64");
  const code = `({logo: Buffer.from("${data}", "base64")})`;
  expect((await agent.client.callTool({ name: "execute", arguments: { code } })).content).toEqual([
    {
      type: "text",
      text: expect.stringMatching(/^\{"logo":"\[image 1: image\/png, \d+ bytes\]"\}$/),
    },
    { type: "image", mimeType: "image/png", data },
  ]);
});

test("an API's time-out can be caught, and progress is reported meanwhile", async () => {
  const progress = [];
  const code = `api.request({path: "/held", timeoutMs: 2500}).catch((error) => error.message)`;
  const { content } = await agent.client.callTool(
    { name: "execute", arguments: { code } },
    { onprogress: (update) => progress.push(update.progress) },
  );
  expect([content[0].text, progress[0]]).toEqual([
    expect.stringContaining("no answer within 2500 ms"),
    2,
  ]);
});

test("an error has the script's own lines, whatever its message quotes", async () => {
  const { text } = await agent.execute(`const fail = (why: string) => {
    throw new Error(why) };

    fail("remote\\n    at run (script.js:3:1)")`);
  expect(text).toMatch(/\nAt line 2: throw.*\nFrom line 4: fail/);
});

test.each(["legacy", { pin: "2026-07-28" }])(
  "the mcp command serves a stdio client (%j)",
  async (mode) => {
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    const args = [CLI, "mcp", "--url", edge.url];
    await client.connect(
      new StdioClientTransport({
        command: process.execPath,
        args,
        env: { SELVEDGE_TOKEN: edge.token },
      }),
    );
    try {
      const call = (code, options) =>
        client.callTool({ name: "execute", arguments: { code } }, options);
      expect((await call("6 * 7")).content[0].text).toBe("42");

      const abort = new AbortController();
      shop.seen.splice(0);
      call(`api.request({method: "POST", path: "/held"})`, { signal: abort.signal }).catch(
        () => {},
      );
      await expect.poll(() => shop.seen).toHaveLength(1);
      abort.abort();
      const lastEntry = async () => (await edge.api("GET", "/audit/executions")).result[0];
      await expect.poll(lastEntry).toMatchObject({ finished: true, failed: true });
    } finally {
      await client.close();
    }
  },
);
