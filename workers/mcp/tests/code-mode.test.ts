import { startSelvedge, type TestSelvedge } from "@selvedge/testing";
import { getEncoding } from "js-tiktoken";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { type Agent, connectAgent } from "./agent.ts";
import { startMockApi } from "./mock-api.ts";

const SECRET = "the-shop-secret";
const shop = await startMockApi();
let selvedge: TestSelvedge;
let agent: Agent;

beforeAll(async () => {
  const filler = Array.from({ length: 40 }, (_, n) => [
    `a-Long_name-${n}-x7Qz`,
    { spec: shop.spec },
  ]);
  selvedge = await startSelvedge({
    processes: ["mcp", "sandbox"],
    env: { SHOP_TOKEN: `${SECRET}\n` },
    config: {
      apis: {
        shop: { spec: shop.spec, bearer_env: "SHOP_TOKEN" },
        window: {
          spec: shop.spec,
          read_only: true,
          query: { name: "key", value_env: "SHOP_TOKEN" },
        },
        keyless: { spec: shop.spec, bearer_env: "UNSET" },
        cf: { spec: shop.spec, preset: "cloudflare", bearer_env: "SHOP_TOKEN" },
        ...Object.fromEntries(filler),
      },
      codemode: { timeout_ms: 60_000 },
    },
  });
  agent = await connectAgent(selvedge.url, selvedge.token);
});
beforeEach(() => void shop.seen.splice(0));
afterAll(() => Promise.all([selvedge?.stop(), shop.close()]));

const agentWith = async (...scopes: string[]) =>
  connectAgent(selvedge.url, await selvedge.createToken(...scopes));

describe("the server", () => {
  test("has two tools, which cost at most 700 tokens with 45 APIs", async () => {
    const { tools } = await agent.client.listTools();
    expect(tools.map(({ name, annotations }) => [name, annotations?.readOnlyHint])).toEqual([
      ["search", true],
      ["execute", false],
    ]);
    const text = JSON.stringify({ tools }) + agent.client.getInstructions();
    expect(getEncoding("o200k_base").encode(text).length).toBeLessThanOrEqual(700);
  });
});

describe("the sandbox", () => {
  test("is fresh for each call", async () => {
    await agent.run("globalThis.left = 1; Object.prototype.behind = 1");
    expect(await agent.run("[typeof left, typeof {}.behind]")).toEqual(["undefined", "undefined"]);
  });

  test("has no network, environment or eval", async () => {
    const realFetch = "ServiceWorkerGlobalScope.prototype.fetch.call(globalThis";
    expect((await agent.execute(`${realFetch}, "${shop.url}/v1/orders")`)).text).toContain(
      "not permitted",
    );
    expect((await agent.execute(`fetch("${shop.url}/v1/orders")`)).text).toContain(
      "use api.request",
    );
    expect((await agent.execute('eval("1")')).text).toContain("EvalError");
    expect(await agent.run("[typeof process, typeof env, typeof require]")).toEqual(
      Array(3).fill("undefined"),
    );
    expect(shop.seen).toEqual([]);
  });

  test("keeps each tool to its own globals", async () => {
    expect((await agent.search('api.request({ path: "/zones" })')).text).toContain("execute tool");
    expect((await agent.execute("spec.paths")).text).toContain("search tool");
    expect((await agent.execute("apis.shoop")).text).toContain("Available: edge, shop");
  });

  test("returns logs and notices after the value", async () => {
    const answer = await agent.execute('console.log("n =", { n: 1 }); Array(50_000).fill("item")');
    expect(answer.value.at(-1)).toMatch(/^… \d+ more items$/);
    expect(answer.notes).toMatch(/^Console:\nn = {"n":1}\nThe result was cut/);
  });

  test("bounds the console", async () => {
    const { notes } = await agent.execute("for (let n = 0; n < 100_000; n++) console.log(n)");
    expect(notes.length).toBeLessThan(8200);
    expect(notes).toMatch(/… \d+ more lines/);
    const printed = async (length: number) =>
      (await agent.execute(`console.log("x".repeat(${length})); 1`)).notes;
    expect(await printed(8000)).toMatch(/\nx{8000}$/);
    expect(await printed(8001)).toMatch(/\nx{8000}…$/);
    const lists = await agent.execute(
      'for (const n of [1996, 1997]) console.log(["x".repeat(n)]); 1',
    );
    expect(lists.notes).toMatch(/\n\["x{1996}"\]\n\["x+… \d+ more characters"\]$/);
  });
});

describe("search", () => {
  test("describes a hit from any API", async () => {
    const code = `[{ api: "window", method: "GET", path: "/orders" }, "GET /orders?page=2", specs.shop.search("cancel")[0]]
      .map((hit) => spec.describe(hit).split("\\n")[1].split(".request")[0])`;
    expect(await agent.find(code)).toEqual(["apis.window", "apis.shop", "apis.shop"]);
    const pasted = 'spec.describe({ api: "shop", method: "GET", path: "/orders" })';
    expect(await agent.find(pasted)).toContain("apis.shop.request");
    expect((await agent.search('specs.shop.describe("GET", "/zones")')).isError).toBe(true);
  });

  test("runs the example in its own description", async () => {
    const [{ description }] = (await agent.client.listTools()).tools;
    const found = await agent.find(/^Example: (.*)/m.exec(description)[1]);
    expect(found).toEqual(Array(3).fill(expect.stringContaining(".request({method:")));
  });

  test("keeps a hit with its API where several have the operation", async () => {
    const code = 'spec.describe(specs.window.search("list orders")[0])';
    expect(await agent.find(code)).toContain("apis.window.request");
  });

  test("opens one field of an operation", async () => {
    expect(await agent.find('spec.describe("GET /user/tokens", "result.name")')).toBe(
      "result.name: string",
    );
  });

  test("lets JSON.stringify take a value that contains itself", async () => {
    const { value, notes } = await agent.search(
      "const a = { n: 1 }; a.a = a; JSON.parse(JSON.stringify(a))",
    );
    expect(value).toEqual({ n: 1, a: { $circular: expect.any(String) } });
    expect(notes).toContain("met a cycle");
  });
});

describe("a common mistake", () => {
  const orders = 'apis.shop.request({ path: "/orders" })';

  test.each([
    ['apis.shop.get("/orders")', "Use apis.shop.request({method, path})"],
    ['shop.request({ path: "/orders" })', "shop is not defined. Use apis.shop"],
    ['api.request({ path: "/orders" })', "use apis.shop.request"],
    ['apis.shop.request({ path: "/orders/" + {}.id })', "the path has undefined in place of"],
    [`(await ${orders}).data.length`, "parsed body is its .result"],
    ['(await apis.shop.request({ path: "/soft" })).result.id', '[{"message":"Out of stock"}]'],
  ])("%s is answered with advice", async (code, advice) => {
    const { isError, text, notes } = await agent.execute(code);
    expect([isError, text + notes]).toEqual([true, expect.stringContaining(advice)]);
  });

  test("the habits of fetch and of other servers work", async () => {
    const code = `async ({ apis }) => {
      const reply = await ${orders};
      return [reply.ok, reply.headers.get("Content-Type"), (reply.data ?? reply.result).length];
    }`;
    expect(await agent.run(code)).toEqual([true, "application/json", 2]);
  });

  test("a misspelt dry_run sends nothing", async () => {
    const code = 'apis.shop.request({ method: "POST", path: "/orders" })';
    expect((await agent.execute(code, { dryRun: true })).text).toContain("dryRun");
    expect(shop.seen).toEqual([]);
  });

  test("a path that a document lacks reads as undefined, with the nearest named", async () => {
    const { value, notes } = await agent.search('specs.shop.paths["/order"] === undefined');
    expect([value, notes]).toEqual([true, expect.stringContaining("operations: GET /orders,")]);
  });
});

describe("execute", () => {
  test("creates and revokes a token", async () => {
    const { id, value } = await agent.run(`async () => (await api.request({
      method: "POST", path: "/user/tokens", body: { name: "agent", scopes: ["zone:read"] },
    })).result`);
    const made = await connectAgent(selvedge.url, value);
    expect(await made.run("1")).toBe(1);
    await agent.run(`cloudflare.request({ method: "DELETE", path: "/user/tokens/${id}" })`);
    await expect
      .poll(() => made.run("1").catch(() => "refused"), { timeout: 20_000 })
      .toBe("refused");
  });

  test("adds each kind of credential on the host", async () => {
    await agent.run(
      'for (const name of ["shop", "window"]) await apis[name].request({ path: "/orders" })',
    );
    expect(shop.seen).toMatchObject([
      { url: "/v1/orders", headers: { authorization: `Bearer ${SECRET}` } },
      { url: `/v1/orders?key=${SECRET}` },
    ]);
    expect(selvedge.logs.join()).not.toContain(SECRET);
    const keyless = await agent.execute(
      'apis.keyless.request({ method: "POST", path: "/orders" })',
    );
    expect(keyless.text).toMatch(/UNSET.*No writes were sent/s);
  });

  test("is recorded even if the client hangs up", async () => {
    const hangUp = new AbortController();
    const code =
      'for (const path of ["/orders", "/orders", "/held"]) await apis.shop.request({ path })';
    const call = agent.client.callTool(
      { name: "execute", arguments: { code } },
      { signal: hangUp.signal },
    );
    await expect.poll(() => shop.seen.length).toBe(3);
    hangUp.abort();
    await expect(call).rejects.toThrow();
    shop.release();
    const latest = async () => (await selvedge.api("GET", "/audit/executions")).result[0];
    await expect.poll(latest).toMatchObject({ code, requests: { length: 3 } });
  });

  test("carries bytes both ways", async () => {
    const code = `const { result } = await apis.shop.request({ method: "PUT", path: "/echo", body: new Uint8Array([0, 255]) });
      [result instanceof Uint8Array, ...result]`;
    expect(await agent.run(code)).toEqual([true, 0, 255]);
  });

  test.each([
    'const form = new FormData(); form.set("n", "1"); form.set("file", new File(["hi"], "a.txt")); ({ body: form })',
    '({ body: { n: 1, file: new File(["hi"], "a.txt") } })',
    '({ contentType: "multipart/form-data", body: { n: 1, file: { filename: "a.txt", data: "hi" } } })',
  ])("sends multipart from %s", async (code) => {
    await agent.run(
      code.replace(
        /\(\{ (?=body|contentType)/,
        'apis.shop.request({ method: "POST", path: "/echo", ',
      ),
    );
    const [sent] = shop.seen;
    const headers = { "content-type": String(sent?.headers["content-type"]) };
    const form = await new Response(sent?.body, { headers }).formData();
    const file = form.get("file") as File;
    expect([form.get("n"), file.name, await file.text()]).toEqual(["1", "a.txt", "hi"]);
  });

  test("takes a script's own classes and web types as data", async () => {
    await agent.run(`class Order { tags = new Set([1]); at = new Date(0); link = new URL("https://a.example/") }
      apis.shop.request({ method: "PUT", path: new URL("${shop.url}/v1/echo"), body: new Order(),
        query: new Map([["n", 1]]), headers: new Headers({ "x-n": "2" }) })`);
    expect(shop.seen).toMatchObject([{ url: "/v1/echo?n=1", headers: { "x-n": "2" } }]);
    expect(String(shop.seen[0]?.body)).toBe(
      '{"tags":[1],"at":"1970-01-01T00:00:00.000Z","link":"https://a.example/"}',
    );
  });

  test.each([
    ["({ id: Promise.resolve(1) })", "await it first"],
    ["((a) => (a.a = a.b = a))({})", "contains itself"],
  ])("explains the body %s, and gives its line", async (body, cause) => {
    const { text } = await agent.execute(
      `\napis.shop.request({ method: "PUT", path: "/echo", body: ${body} })`,
    );
    expect(text).toMatch(new RegExp(`${cause}.*\nAt line 2`));
  });

  test("says when a script returns without awaiting its calls", async () => {
    const { notes } = await agent.execute(`apis.shop.request({ path: "/held" });
      (await apis.shop.request({ path: "/orders" })).status`);
    shop.release();
    expect(notes).toContain("returned before apis.shop answered");
  });

  test("throws an error with the status and the body", async () => {
    const code = 'apis.shop.request({ path: "/nope" }).catch(({ status, body }) => [status, body])';
    expect(await agent.run(code)).toEqual([404, { message: "Not found" }]);
  });

  test("reports the line, the nearest operations and the writes already made", async () => {
    const { isError, text } = await agent.execute(`\`\`\`js
async () => {
  await apis.shop.request({ method: "DELETE", path: "/orders/1" });
  await apis.shop.request({ method: "GET", path: "/order" });
}
\`\`\``);
    expect(isError).toBe(true);
    expect(text).toContain("Nearest operations: GET /orders,");
    expect(text).toContain('At line 4: await apis.shop.request({ method: "GET"');
    expect(text).toContain("Writes already sent:\n- DELETE /orders/1 (api.shop): 204");
  });

  test("in a dry run, reads and only lists the writes", async () => {
    const code = `const { result } = await apis.shop.request({ path: "/orders" });
      await apis.shop.request({ method: "POST", path: "/orders", body: result[0] });
      await api.request({ method: "POST", path: "/user/tokens", body: { name: "dry", scopes: ["zone:read"] } });`;
    const { notes } = await agent.execute(code, { dry_run: true });
    expect(shop.seen.map(({ method }) => method)).toEqual(["GET"]);
    expect(notes).toContain('- POST /orders (api.shop) {"body":{"id":"a1"}}\n- POST /user/tokens');
    expect((await selvedge.api("GET", "/user/tokens")).result).not.toContainEqual(
      expect.objectContaining({ name: "dry" }),
    );
  });

  test("the Cloudflare preset finds the one account, and serves GraphQL", async () => {
    const code = `const { result } = await apis.cf.request({ method: "POST", path: "/graphql", body: { query: "{ viewer }" } });
      [apis.cf.accountId, accountId, result.viewer, result]`;
    const viewer = { visits: 7 };
    expect(await agent.run(code)).toEqual([
      "the-account",
      selvedge.accountId,
      viewer,
      { data: { viewer } },
    ]);
    expect((await agent.execute("apis.cf.accountId", { account_id: "b" })).value).toBe("b");
    expect(await agent.run("apis.cf.accountId")).toBe("the-account");
    expect((await agent.execute("apis.cf.zoneId")).text).toMatch(/lists a1 .*b1 .*set zone_id/);
  });
});

describe("scopes", () => {
  const methodsOf = (api: string) =>
    `Object.entries(specs.${api}.paths).flatMap(([path, item]) => Object.keys(item).map((m) => m + " " + path))`;

  test("search shows only what the caller may use", async () => {
    const reader = await agentWith("api.shop:read", "tokens:read");
    expect(await reader.find("Object.keys(specs)")).toEqual(["edge", "shop"]);
    expect(await reader.find(methodsOf("shop"))).toEqual(["get /orders", "post /graphql"]);
    expect(await agent.find(methodsOf("window"))).toEqual(["get /orders", "post /graphql"]);
    const own = await reader.find(methodsOf("edge"));
    expect(own).toContain("get /user/tokens");
    expect(own).not.toContain("post /user/tokens");
    expect(
      await reader.find('searchAll("cancel an order").map((hit) => hit.method)'),
    ).not.toContain("DELETE");
    expect((await reader.search('specs.shop.describe("POST", "/orders")')).isError).toBe(true);
    expect(JSON.stringify(await reader.client.listTools())).not.toContain("window");
  });

  test.each([
    'apis.shop.request({ method: "POST", path: "/orders" })',
    'apis.shop.request({ path: "/orders", headers: { "X-HTTP-Method-Override": "DELETE" } })',
    'apis.shop.request({ method: "POST", path: "/graphql", body: { query: "mutation { drop }" } })',
    'api.request({ method: "POST", path: "/user/tokens", body: { name: "x", scopes: ["zone:read"] } })',
    'api.request({ method: "POST", path: "/user/%74okens", body: { name: "x", scopes: ["zone:read"] } })',
  ])("a reader is refused %s", async (code) => {
    const reader = await agentWith("*:read");
    expect([403, 404]).toContain(await reader.run(`${code}.catch((error) => error.status)`));
    expect(shop.seen).toEqual([]);
  });
});
