import { startOrigin, startSelvedge, type TestSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { type Agent, connectAgent } from "./agent.ts";
import { startEverythingServer, startToolServer } from "./tool-servers.ts";

const SECRET = "the-notes-secret";
const notes = await startToolServer();
const everything = await startEverythingServer();
const dead = await startOrigin((request) => request.socket.destroy());
const slow = await startOrigin(() => {});
let selvedge: TestSelvedge;
let agent: Agent;

beforeAll(async () => {
  selvedge = await startSelvedge({
    processes: ["mcp", "sandbox"],
    env: { NOTES_TOKEN: SECRET },
    config: {
      codemode: { timeout_ms: 6000 },
      mcp_servers: {
        notes: { url: notes.url, bearer_env: "NOTES_TOKEN" },
        archive: { url: notes.url, read_only: true },
        everything: { url: everything.url },
        dead: { url: dead.url },
        slow: { url: slow.url },
      },
    },
  });
  agent = await agentWith(
    "zone:read",
    "mcp.notes:write",
    "mcp.archive:write",
    "mcp.everything:write",
  );
});
beforeEach(() => void notes.calls.splice(0));
afterAll(() =>
  Promise.all([selvedge?.stop(), ...[notes, everything, dead, slow].map((one) => one.close())]),
);

const agentWith = async (...scopes: string[]) =>
  connectAgent(selvedge.url, await selvedge.createToken(...scopes));

test("one script joins an API and two servers", async () => {
  const code = `const [zone] = (await api.request({ path: "/zones" })).result;
    Promise.all([
      mcp.notes.call("get_note", { id: zone.id }),
      mcp.everything.call("get-sum", { a: 2, b: 3 }),
      mcp.everything.call("get-structured-content", { location: "Chicago" }),
    ])`;
  expect(await agent.run(code)).toEqual([
    { tool: "get_note", id: selvedge.zoneId },
    "The sum of 2 and 3 is 5.",
    expect.objectContaining({ temperature: expect.any(Number) }),
  ]);
  await expect.poll(() => everything.sessions.size, { timeout: 20_000 }).toBe(0);
});

test("tools are listed from every page, found and described", async () => {
  expect(await agent.find("mcp.notes.tools.map((tool) => tool.name)")).toEqual(
    notes.tools.map(({ name }) => name),
  );
  const code =
    'const [hit] = spec.search("sum of two numbers"); [hit, spec.describe(hit.method, hit.path)]';
  expect(await agent.find(code)).toEqual([
    expect.objectContaining({ method: "MCP", server: "everything", tool: "get-sum" }),
    expect.stringMatching(/mcp\.everything\.call\('get-sum', {a: number.*; b: number/),
  ]);
});

test("a tool that is newer than the list can be called, and is then listed", async () => {
  notes.tools.push({ name: "pin_note", inputSchema: { type: "object" } });
  expect(await agent.run('mcp.notes.call("pin_note")')).toEqual({ tool: "pin_note" });
  expect(await agent.find("mcp.notes.tools.at(-1).name")).toBe("pin_note");
});

test("a tool's error and a wrong name throw", async () => {
  expect((await agent.execute('mcp.notes.call("broken")')).text).toContain(
    "mcp.notes tool broken failed: out of paper",
  );
  expect((await agent.execute('mcp.notes.call("get")')).text).toContain("It has: get_note,");
});

test("a server used the wrong way says how to use it", async () => {
  expect((await agent.execute("mcp.notes.get_note({})")).text).toContain(
    "mcp.notes.call(tool, args)",
  );
  expect((await agent.search('mcp.notes.call("get_note")')).text).toContain("execute tool");
});

test("the credential stays on the host", async () => {
  expect(await agent.run('mcp.notes.call("whoami")')).toBe("You sent Bearer [redacted]");
  expect(notes.calls).toEqual([{ name: "whoami", authorization: `Bearer ${SECRET}` }]);
});

test("read_only, a read scope and a dry run each hold back a tool that may write", async () => {
  const reader = await agentWith("mcp.notes:read");
  expect((await agent.execute('mcp.archive.call("shred_note")')).text).toContain("is read-only");
  expect((await reader.execute('mcp.notes.call("shred_note")')).text).toContain("mcp.notes:write");
  expect((await agent.execute('mcp.notes.call("shred_note")', { dry_run: true })).notes).toContain(
    "- MCP shred_note",
  );
  expect(notes.calls).toEqual([]);

  expect(await reader.find("Object.keys(mcp)")).toEqual(["notes"]);
  expect(await reader.find("mcp.notes.tools.map((tool) => tool.name)")).not.toContain("shred_note");
  expect(await reader.run('mcp.notes.call("get_note")')).toEqual({ tool: "get_note" });
});

test("a dead or slow server fails only the calls to it, by name", async () => {
  const admin = await connectAgent(selvedge.url, selvedge.token);
  const calls = `Promise.all([["notes", "get_note"], ["dead", "a"], ["slow", "a"]].map(
    ([server, tool]) => mcp[server].call(tool).catch((error) => error.message)))`;
  const [results, found] = await Promise.all([
    admin.run(calls),
    admin.search('spec.search("sticky note").length'),
  ]);
  expect(results).toEqual([
    { tool: "get_note" },
    expect.stringContaining("mcp.dead failed"),
    expect.stringContaining("mcp.slow failed: no answer"),
  ]);
  expect(found.value).toBeGreaterThan(0);
  expect(found.notes).toMatch(/Not searched: mcp.dead[\s\S]*Not searched: mcp.slow/);
});

test("a list of tools may have 64 pages", async () => {
  const grow = (length: number) => {
    while (notes.tools.length < length) {
      notes.tools.push({ name: `tool_${notes.tools.length + 1}`, inputSchema: { type: "object" } });
    }
    return agent.execute(`mcp.notes.call("tool_${length}")`);
  };
  expect((await grow(64)).value).toEqual({ tool: "tool_64" });
  expect((await grow(65)).text).toMatch(/mcp.notes failed: .*64/);
});
