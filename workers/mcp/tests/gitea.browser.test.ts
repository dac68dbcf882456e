import { globSync, readFileSync, statSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { launchBrowser, startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { connectAgent } from "./agent.ts";
import { ACCESS_TOKEN_SECONDS, PASSWORD, startGitea } from "./gitea.ts";

let gitea;
let edge;
let browser;
let agent;
const env = {};

const tokenOf = async (user) =>
  (await gitea.api(user, "POST", `/users/${user}/tokens`, { name: "t", scopes: ["all"] })).sha1;
const labels = async () =>
  (await gitea.api("owner", "GET", "/repos/owner/site/labels?limit=50")).map(({ name }) => name);
const newAgent = async () => connectAgent(edge.url, await edge.createToken("*:write"));

beforeAll(async () => {
  gitea = await startGitea(["owner", "guest"]);
  const spec = `${gitea.url}/swagger.v1.json`;
  env.GITEA_TOKEN = await tokenOf("owner");
  edge = await startSelvedge({ processes: ["mcp", "sandbox"], env });
  const app = await gitea.api("owner", "POST", "/user/applications/oauth2", {
    name: "Selvedge",
    confidential_client: true,
    redirect_uris: [`${edge.url}/_edge/oauth/connect/callback`],
  });
  env.GITEA_SECRET = app.client_secret;
  const oauth = {
    authorize_url: `${gitea.url}/login/oauth/authorize`,
    token_url: `${gitea.url}/login/oauth/access_token`,
    client_id: app.client_id,
    client_secret_env: "GITEA_SECRET",
  };
  const apis = {
    gitea: { spec, bearer_env: "GITEA_TOKEN", approve: ["DELETE *"], deny: ["* /admin/*"] },
    pasted: { spec, user_credential: "bearer" },
    signed: { spec, oauth },
  };
  await edge.restart({ config: { default_api: "gitea", apis } });
  [browser, agent] = await Promise.all([launchBrowser(), newAgent()]);
  await gitea.api("owner", "POST", "/user/repos", { name: "site", private: true, auto_init: true });
}, 600_000);
afterAll(() => Promise.all([browser?.close(), edge?.stop(), gitea?.stop()]));

test("an agent finds its way, is told of a mistake, and downloads an attachment", async () => {
  const [signature] = await agent.find(
    `spec.search("commit a new file to a repository", 1).map(spec.describe)`,
  );
  expect(signature).toMatch(/contents.*base64/s);
  const { value, notes } = await agent.execute(`
    const params = {owner: "owner", repo: "site"};
    const path = "/repos/{owner}/{repo}/issues";
    for (const title of ["a", "b", "c"]) await api.request({method: "POST", path, params, body: {title, asignees: []}});
    const body = {attachment: {filename: "note.txt", data: "private"}};
    const { result } = await api.request({method: "POST", path: path + "/1/assets", params, body});
    const issues = await api.paginate({path, params, query: {limit: 2}});
    [issues.length, (await api.request({path: result.browser_download_url})).result]`);
  expect([value, notes]).toEqual([
    [3, "private"],
    expect.stringContaining("Did you mean assignees?"),
  ]);
});

test("the owner approves in the dashboard, and the script goes on", async () => {
  const code = `const path = "/repos/owner/site/labels";
    const make = (name) => api.request({method: "POST", path, body: {name, color: "#ffffff"}});
    const [, { result }] = [await make("kept"), await make("dropped")];
    await api.request({method: "DELETE", path: path + "/" + result.id});
    return "done"`;
  const { text } = await agent.execute(code);
  expect(await labels()).toEqual(["dropped", "kept"]);

  const page = await browser.newPage();
  await page.goto(/http\S+#\/agents/.exec(text)[0]);
  await page.getByLabel("API token").fill(edge.token);
  await page.getByRole("button", { name: "Sign in" }).click();
  await page
    .getByRole("article", { name: /^DELETE .*labels\/2$/ })
    .getByRole("button", { name: "Approve" })
    .click();
  await page.getByText("Nothing is waiting").waitFor();
  expect([await agent.run(code), await labels()]).toEqual(["done", ["kept"]]);
});

test("a cancelled loop stops its writes", async () => {
  const code = `for (let n = 0; n < 15; n++) {
    await api.request({method: "POST", path: "/repos/owner/site/labels", body: {name: "n" + n, color: "#000000"}});
    await new Promise((resolve) => setTimeout(resolve, 1000));
  }`;
  const abort = new AbortController();
  agent.client
    .callTool({ name: "execute", arguments: { code } }, { signal: abort.signal })
    .catch(() => {});
  await expect.poll(labels).toContain("n1");
  abort.abort();
  const atCancel = (await labels()).length;
  await expect
    .poll(async () => (await edge.api("GET", "/audit/executions")).result[0].finished)
    .toBe(true);
  await sleep(1500);
  // One may have been under way.
  expect((await labels()).length - atCancel).toBeLessThanOrEqual(1);
});

const whoAmI = (name) => `(await apis.${name}.request({path: "/user"})).result.login`;

async function openLink(user, name) {
  const [link] = /http\S+ticket=\S+/.exec((await user.execute(whoAmI(name))).text);
  const page = await browser.newPage();
  await page.goto(link);
  return { page, link };
}

test("a user pastes a credential, which is theirs alone and is stored encrypted", async () => {
  const [user, token] = [await newAgent(), await tokenOf("guest")];
  const { page, link } = await openLink(user, "pasted");
  await page.getByLabel("Your token or key").fill(` ${token} `);
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("api.pasted is connected").waitFor();
  expect((await fetch(link)).status).toBe(400);

  expect(await user.run(whoAmI("pasted"))).toBe("guest");
  expect((await agent.execute(whoAmI("pasted"))).text).toContain("needs the user's own credential");
  const files = globSync(`${edge.dataFolder}/state/**`).filter((path) => statSync(path).isFile());
  expect(files.filter((path) => readFileSync(path).includes(token))).toEqual([]);

  await user.run(`apis.edge.request({method: "DELETE", path: "/user/credentials/api.pasted"})`);
  expect((await user.execute(whoAmI("pasted"))).isError).toBe(true);
  await edge.api("PUT", "/user/credentials/api.pasted", { value: token });
  expect(await (await connectAgent(edge.url, edge.token)).run(whoAmI("pasted"))).toBe("guest");
});

test("a user signs in at the upstream, and calls at once share one refresh", async () => {
  const user = await newAgent();
  const { page } = await openLink(user, "signed");
  await page.getByRole("button", { name: /^Sign in at/ }).click();
  await page.locator("#user_name").fill("guest");
  await page.locator("#password").fill(PASSWORD);
  await page.locator("#password").press("Enter");
  await page.locator("#authorize-app").click();
  await page.getByText("api.signed is connected").waitFor();
  expect((await fetch(page.url())).status).toBe(400);
  expect(await user.run(whoAmI("signed"))).toBe("guest");

  await sleep(1000 * (ACCESS_TOKEN_SECONDS + 1));
  const names = await Promise.all([1, 2, 3].map(() => user.run(whoAmI("signed"))));
  expect(names).toEqual(["guest", "guest", "guest"]);
});
