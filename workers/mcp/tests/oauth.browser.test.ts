import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:https";
import { join } from "node:path";
import { UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { CLI, launchBrowser, spawnServer, startOrigin, temporaryFolder } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";

const TOKEN = "the-owners-admin-token";
const home = temporaryFolder();
let edge;
let app;
let publisher;
let browser;

/** A client ID metadata document must be served over HTTPS, so this server has a certificate. */
async function startPublisher() {
  const subject = ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost"];
  const files = ["-keyout", "key.pem", "-out", "cert.pem"];
  const args = ["req", "-x509", "-newkey", "rsa:2048", "-nodes", ...subject, ...files];
  execFileSync("openssl", args, { cwd: home.path, stdio: "ignore" });
  const [key, cert] = ["key.pem", "cert.pem"].map((name) => readFileSync(join(home.path, name)));
  const server = createServer({ key, cert }, (_, res) => {
    published.fetches++;
    const document = { client_id: published.url, ...metadataOf("Published app") };
    res.setHeader("content-type", "application/json").end(JSON.stringify(document));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const published = {
    server,
    url: `https://localhost:${server.address().port}/app.json`,
    fetches: 0,
  };
  return published;
}

beforeAll(async () => {
  app = await startOrigin((req, res) => {
    const frame = new URL(req.url, app.url).searchParams.get("frame");
    res.setHeader("content-type", "text/html").end(frame ? `<iframe src="${frame}">` : "Connected");
  });
  publisher = await startPublisher();
  const env = { SELVEDGE_TOKEN: TOKEN, NODE_EXTRA_CA_CERTS: join(home.path, "cert.pem") };
  const command = [process.execPath, CLI, "start", "--port", "0", "--origin", app.url];
  [edge, browser] = await Promise.all([
    spawnServer(command, { cwd: home.path, env }),
    launchBrowser(),
  ]);
});
afterAll(async () => {
  publisher.server.close();
  await Promise.all([browser.close(), edge.stop(), app.close()]);
  await home.remove();
});

const metadataOf = (client_name) => ({
  client_name,
  redirect_uris: [`${app.url}/callback`],
  token_endpoint_auth_method: "none",
});

/** Has the SDK's client connect by URL alone, up to the point where it opens a browser. */
async function beginConnecting(name, clientMetadataUrl) {
  const kept = {};
  const authProvider = {
    redirectUrl: `${app.url}/callback`,
    clientMetadata: metadataOf(name),
    clientMetadataUrl,
    clientInformation: () => kept.client,
    tokens: () => kept.tokens,
    codeVerifier: () => kept.verifier,
    saveClientInformation: (client) => void Object.assign(kept, { client }),
    saveTokens: (tokens) => void Object.assign(kept, { tokens }),
    saveCodeVerifier: (verifier) => void Object.assign(kept, { verifier }),
    redirectToAuthorization: (url) => void Object.assign(kept, { url: url.href }),
  };
  const transport = () =>
    new StreamableHTTPClientTransport(new URL("/mcp", edge.url), { authProvider });
  const first = transport();
  await expect(new Client({ name, version: "1" }).connect(first)).rejects.toThrow(
    UnauthorizedError,
  );

  const page = await browser.newPage();
  await page.goto(kept.url);
  return {
    kept,
    page,
    async signIn() {
      await page.getByLabel("Admin token").fill(TOKEN);
      await page.getByRole("button", { name: "Sign in" }).click();
      await page.getByRole("button", { name: "Allow" }).waitFor();
    },
    async allow() {
      await page.getByRole("button", { name: "Allow" }).click();
      await page.waitForURL(`${app.url}/callback?*`);
      await first.finishAuth(new URL(page.url()).searchParams.get("code"));
      const client = new Client({ name, version: "1" });
      await client.connect(transport());
      return (code) => client.callTool({ name: "execute", arguments: { code } });
    },
  };
}

const write = (path, body) =>
  `api.request({ method: "POST", path: ${path}, body: ${JSON.stringify(body)} })`;

test("the SDK's client is granted access, refreshes it, and loses it in the dashboard", async () => {
  const { kept, page, signIn, allow } = await beginConnecting("Desk agent");
  await signIn();
  const preselected = await page
    .locator("input:checked")
    .evaluateAll((all) => all.map((each) => each.value));
  expect(new Set(preselected)).toEqual(new Set(["read"]));
  await page.getByRole("radiogroup", { name: "Cache settings" }).getByLabel("Write").check();
  const execute = await allow();

  const purge = write('"/zones/" + zoneId + "/purge_cache"', { purge_everything: true });
  expect((await execute(purge)).isError).toBeFalsy();
  // A missing scope comes as a 403 or, from a script that is slow, as a failed result.
  const refusal = await execute(write('"/user/tokens"', { name: "t", scopes: ["zone:read"] })).then(
    ({ isError, content }) => isError && content[0].text,
    (error) => error.message,
  );
  expect(refusal).toMatch(/403|tokens:write/);
  kept.tokens.access_token = "expired";
  expect((await execute("1 + 1")).content[0].text).toBe("2");

  await page.goto(`${edge.url}/_edge/#/agents`);
  await page.getByLabel("API token").fill(TOKEN);
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "View" }).last().click();
  expect(await page.getByRole("dialog").innerText()).toMatch(
    /POST \/zones\/\w+\/purge_cache\s+200/,
  );
  await page.keyboard.press("Escape");
  await page.getByRole("button", { name: "Revoke", exact: true }).click();
  await page.getByRole("button", { name: "Revoke grant" }).click();
  await page.getByText("No app is connected").waitFor();
  await expect(execute("1 + 1")).rejects.toThrow();
});

test("a client ID metadata document is fetched only after sign-in, and names its domain", async () => {
  const { page, signIn, allow } = await beginConnecting("Ignored", publisher.url);
  expect(publisher.fetches).toBe(0);
  await signIn();
  expect(await page.locator("main").innerText()).toMatch(
    /Published app[\s\S]*published by localhost/,
  );
  expect((await (await allow())("1 + 1")).content[0].text).toBe("2");
});

test("an app that opens the pages in a pop-up can still be reached from it", async () => {
  const { kept, page } = await beginConnecting("Web agent");
  await page.goto(app.url);
  const opened = page.waitForEvent("popup");
  await page.evaluate((url) => void window.open(url), kept.url);
  const popup = await opened;
  await popup.getByLabel("Admin token").fill(TOKEN);
  await popup.getByRole("button", { name: "Sign in" }).click();

  await popup.getByRole("radiogroup", { name: "API tokens" }).getByLabel("Write").check();

  await popup.getByRole("button", { name: "Deny" }).click();
  await popup.waitForURL(`${app.url}/callback?*`);
  expect(await popup.evaluate(() => window.opener !== null)).toBe(true);
});

test("the consent page keeps its choices, takes a second click, and ends the earlier grant", async () => {
  const { kept, page, signIn, allow } = await beginConnecting("Returning agent");
  await signIn();
  const execute = await allow();
  expect((await execute("1 + 1")).isError).toBeFalsy();

  await page.goto(kept.url);
  await signIn();
  for (const none of await page.getByLabel("None").all()) await none.check();
  await page.getByRole("button", { name: "Allow" }).click();
  await page.getByText("at least one area").waitFor();
  expect(await page.locator("[value=read]:checked").count()).toBe(0);
  expect(await page.getByLabel("earlier connection").isChecked()).toBe(true);

  await page.getByLabel("Read", { exact: true }).first().check();
  await page.route("**/decision", async (route) => {
    const response = await route.fetch({ maxRedirects: 0 });
    await new Promise((resolve) => setTimeout(resolve, 500));
    await route.fulfill({ response });
  });
  await page.getByRole("button", { name: "Allow" }).evaluate((button) => {
    button.click();
    setTimeout(() => button.click(), 200);
  });
  await page.waitForURL(`${app.url}/callback?*`);
  await expect(execute("1 + 1")).rejects.toThrow();
});

test("a client's name stays short text, and the page cannot be framed", async () => {
  const { kept, page, signIn } = await beginConnecting(
    `<b id="x">\u202Ebold</b>${"!".repeat(500)}`,
  );
  await signIn();
  const heading = await page.getByRole("heading").innerText();
  expect(heading).toBe(`Allow “<b id="x">bold</b>${"!".repeat(42)}…” to use Selvedge?`);

  const refusal = page.waitForEvent("console", (message) =>
    message.text().includes("frame-ancestors"),
  );
  await page.goto(`${app.url}/?frame=${encodeURIComponent(kept.url)}`);
  await refusal;
  expect(await page.frameLocator("iframe").getByLabel("Admin token").count()).toBe(0);
});
