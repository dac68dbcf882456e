import { globSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { connectAgent } from "./agent.ts";
import { startMockApi } from "./mock-api.ts";
import { oauthFlow } from "./oauth-flow.ts";

const shop = await startMockApi();
let edge;
let agent;
beforeAll(async () => {
  edge = await startSelvedge({
    processes: ["mcp", "sandbox"],
    config: {
      default_api: "shop",
      apis: { shop: { spec: shop.spec, approve: ["DELETE *"] } },
      codemode: { edge: { approve: ["POST */purge_cache"] } },
    },
  });
  agent = await connectAgent(edge.url, edge.token);
});
beforeEach(() => void shop.seen.splice(0));
afterAll(() => Promise.all([edge?.stop(), shop.close()]));

const sent = () => shop.seen.map(({ method, url }) => `${method} ${url.replace("/v1", "")}`);
const waiting = async () => (await edge.api("GET", "/approvals")).result;
const lastEntry = async () => (await edge.api("GET", "/audit/executions")).result[0];
async function decideAll(approve) {
  for (const { id } of await waiting()) await edge.api("POST", `/approvals/${id}`, { approve });
}

const POST = `api.request({method: "POST", path: "/orders", body: {}})`;
const DELETE = `api.request({method: "DELETE", path: "/orders/1"})`;
const CLIENTS = [{ legacy: false }, { legacy: true }];

describe("a call that ends", () => {
  const code = `await api.request({method: "POST", path: "/held"});
    for (let n = 0; n < 14; n++) await ${POST}`;

  async function expectToStop(stop) {
    await expect.poll(sent).toEqual(["POST /held"]);
    expect(await lastEntry()).toMatchObject({ code, finished: false });
    stop();
    await expect.poll(lastEntry).toMatchObject({ finished: true, failed: true });
    shop.release();
    await sleep(200);
    expect(sent()).toEqual(["POST /held"]);
  }

  test.each(CLIENTS)("by a cancel sends no more writes (%j)", async (options) => {
    const { client } = await connectAgent(edge.url, edge.token, options);
    const abort = new AbortController();
    client
      .callTool({ name: "execute", arguments: { code } }, { signal: abort.signal })
      .catch(() => {});
    await expectToStop(() => abort.abort());
  });

  test.each(CLIENTS)("by a lost connection sends no more writes (%j)", async (options) => {
    const { client } = await connectAgent(edge.url, edge.token, options);
    client.callTool({ name: "execute", arguments: { code } }).catch(() => {});
    await expectToStop(() => client.close());
  });

  test("by a crash of the host is in the audit log", async () => {
    agent.execute(code).catch(() => {});
    await expect.poll(sent).toEqual(["POST /held"]);
    await edge.restart({ crash: true });
    expect(await lastEntry()).toMatchObject({ code, finished: false });
  });
});

describe("a request that needs approval", () => {
  test("leaves no token that its script made readable in the data folder", async () => {
    const code = `const { result } = await apis.edge.request({method: "POST", path: "/user/tokens",
        body: {name: "made by a script", scopes: ["zone:read"]}});
      await store.set("made", result.value);
      await api.request({method: "DELETE", path: "/orders/1", body: {key: result.value}})`;
    expect((await agent.execute(code)).text).toMatch(/^Paused/);
    const [{ body }] = await waiting();
    const files = globSync(`${edge.dataFolder}/state/**/*.sqlite*`);
    const holding = (text) => files.filter((file) => readFileSync(file).includes(text));
    expect(holding("made by a script")).not.toEqual([]);
    expect(holding(JSON.parse(body).key)).toEqual([]);
    await decideAll(false);
  });

  test("waits through a crash, is sent once, and going on repeats no write", async () => {
    const code = `const note = [new Date(), Math.random(), crypto.randomUUID()].join();
      await store.set("runs", ((await store.get("runs")) ?? 0) + 1);
      const { result } = await api.request({method: "POST", path: "/orders", body: {note}});
      try { await api.request({method: "DELETE", path: "/orders/1", body: {note}}) } finally { await ${POST} }
      return [result[0].id, await store.get("runs")]`;
    for (const _ of ["first", "while it waits"]) {
      const { isError, text } = await agent.execute(code);
      expect([isError, sent()]).toEqual([true, ["POST /orders"]]);
      expect(text).toMatch(/^Paused.*#\/agents.*Writes already sent:\n- POST \/orders/s);
    }
    const body = shop.seen[0].body.toString();
    expect(await waiting()).toMatchObject([
      { method: "DELETE", url: `${shop.url}/v1/orders/1`, body },
    ]);
    await decideAll(true);
    await edge.restart({ crash: true });

    expect(await agent.run(code)).toEqual(["a1", 1]);
    expect(sent()).toEqual(["POST /orders", "DELETE /orders/1", "POST /orders"]);
    expect(shop.seen[1].body.toString()).toBe(body);
  });

  test("is covered once, for that caller and that very request", async () => {
    await agent.execute(DELETE);
    await decideAll(true);
    const other = await connectAgent(edge.url, await edge.createToken("api.shop:write"));
    await other.execute(DELETE);
    await agent.execute(DELETE.replace("/1", "/1?force=1"));
    expect(sent()).toEqual([]);
    await Promise.all([agent.execute(DELETE), agent.execute(DELETE)]);
    await agent.execute(`await ${DELETE}`);
    expect(sent()).toEqual(["DELETE /orders/1"]);
    await decideAll(false);
    expect((await agent.execute(`await ${DELETE}`)).text).toContain("the owner declined it");
  });

  test("cannot be approved by a script, nor by any token but the admin's", async () => {
    await agent.execute("api.request({method: 'DELETE', path: '/orders/2'})");
    const [{ id }] = await waiting();
    for (const path of [`/approvals/${id}`, `/%61pprovals/${id}/`]) {
      const code = `apis.edge.request({method: "POST", path: "${path}", body: {approve: true}})`;
      expect((await agent.execute(code)).text).toContain("refused");
    }
    const token = await edge.createToken("*:write");
    expect((await edge.api("POST", `/approvals/${id}`, { approve: true }, { token })).status).toBe(
      403,
    );
    expect(await waiting()).toHaveLength(1);
    await decideAll(false);
  });

  test("stops a script that takes another course when it goes on", async () => {
    // Bytes are not kept, so this read is made again, and can steer the script.
    const code = `const { headers } = await api.request({path: "/count"});
      await api.request({method: "POST", path: "/orders", body: {n: headers.count}});
      await api.request({method: "DELETE", path: "/orders/3"})`;
    await agent.execute(code);
    await decideAll(true);
    expect((await agent.execute(code)).text).toMatch(/another course.*- POST \/orders/s);
    expect(sent()).toEqual(["GET /count", "POST /orders", "GET /count"]);
  });

  test.each(CLIENTS)("is put to the client's user, in full (%j)", async (options) => {
    const questions = [];
    const answers = [true, true, false];
    const elicit = (message) => {
      questions.push(message);
      return { action: "accept", content: { approve: answers.shift() } };
    };
    const asker = await connectAgent(edge.url, await edge.createToken("*:write"), {
      ...options,
      elicit,
    });
    const { text } = await asker.execute(`await ${POST}; await ${DELETE};
      await apis.edge.request({method: "POST", path: "/zones/" + zoneId + "/purge_cache", body: {tags: ["a"]}});
      await ${DELETE}`);
    expect(text).toContain("the owner declined it");
    expect(sent()).toEqual(["POST /orders", "DELETE /orders/1"]);
    expect(questions).toHaveLength(3);
    expect(questions[1]).toMatch(/POST \S+purge_cache\n.*\{"tags":\["a"\]\}$/s);
  });

  test("cannot be made by the purge's other method", async () => {
    const { text } = await agent.execute(`apis.edge.request({
      method: "DELETE", path: "/zones/" + zoneId + "/purge_cache", body: {tags: ["a"]}})`);
    expect(text).toMatch(/was refused.*No writes were sent/s);
  });

  test("is never put to the client if the owner says so", async () => {
    await edge.restart({ config: { codemode: { elicit: false } } });
    const elicit = () => ({ action: "accept", content: { approve: true } });
    const asker = await connectAgent(edge.url, await edge.createToken("*:write"), { elicit });
    expect((await asker.execute(DELETE)).text).toMatch(/^Paused/);
    expect(sent()).toEqual([]);
  });
});

test("an OAuth client is told which scope to ask for, unless the script has written", async () => {
  const flow = oauthFlow(edge);
  flow.clientId = (await (await flow.register()).json()).client_id;
  const { access_token } = await flow.grant({ "api.shop": "write", images: "read" });
  const call = (code) =>
    fetch(`${edge.url}/mcp`, {
      method: "POST",
      headers: {
        authorization: `Bearer ${access_token}`,
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
      },
      body: JSON.stringify({
        jsonrpc: "2.0",
        id: 1,
        method: "tools/call",
        params: { name: "execute", arguments: { code } },
      }),
    });
  const lacking = `await apis.edge.request({path: "/user/tokens"})`;
  // On a busy machine the status can go out first, and the challenge is then in the result.
  await expect
    .poll(async () => (await call(lacking)).headers.get("www-authenticate"))
    .toMatch(
      /error="insufficient_scope", scope="images:read api.shop:read api.shop:write tokens:read"/,
    );
  const late = await call(`await ${POST}; ${lacking}`);
  expect([late.status, (await late.text()).includes("www_authenticate")]).toEqual([200, false]);
});
