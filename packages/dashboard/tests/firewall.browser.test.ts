import { launchBrowser, startSelvedge, type TestSelvedge } from "@selvedge/testing";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, it } from "vitest";

const ATTACK = "/search?q=<script>alert(document.cookie)</script>";

let edge: TestSelvedge;
let browser: Browser;
let page: Page;
const pageErrors: Error[] = [];

beforeAll(async () => {
  edge = await startSelvedge({ processes: ["analytics"] });
  browser = await launchBrowser();
  page = await browser.newPage();
  page.on("pageerror", (error) => pageErrors.push(error));
  await page.goto(`${edge.url}/_edge/#/firewall`);
  await page.getByLabel("API token").fill(edge.token);
  await page.keyboard.press("Enter");
});

afterAll(async () => {
  await Promise.all([browser.close(), edge.stop()]);
  expect(pageErrors).toEqual([]);
});

const click = (name: string) => page.getByRole("button", { name, exact: true }).click();
const fill = (label: string, text: string) => page.getByLabel(label, { exact: true }).fill(text);
const show = (view: string) => page.getByRole("radio", { name: view }).click();

async function save(name: string): Promise<void> {
  await click(name);
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

async function visit(path: string) {
  const response = await fetch(edge.url + path);
  await response.text();
  return { status: response.status, requestId: response.headers.get("x-request-id") ?? "" };
}

it("writes a rule, tries it on a sample, and finds the event that it causes", async () => {
  await show("Rules");
  await click("Add rule");
  await fill("Name", "<b>Attacks</b>");
  await fill("Expression", "cf.waf.score le 20 and uri.path");
  await page.getByText("Line 1, column 24: unknown field").waitFor();
  await click("http.request.uri.path");
  await page.getByLabel("Expression").focus();
  await page.keyboard.press("End");
  await page.keyboard.type(' eq "/search"');
  await page.getByText("The expression does not match.").waitFor();
  await fill("Path or URL", ATTACK);
  await page.getByText("The expression matches.").waitFor();
  await save("Save rule");

  const { status, requestId } = await visit(ATTACK);
  expect(status).toBe(403);
  await show("Activity");
  await fill("Find a request ID", requestId);
  await page.keyboard.press("Enter");
  await page.getByRole("cell", { name: "<b>Attacks</b>" }).waitFor();
  await page.getByRole("img", { name: "Requests by attack score" }).waitFor();
  await click("Details");
  await page.getByRole("dialog").getByText("query:q").waitFor();
  await click("Close");

  await show("Rules");
  await page.getByLabel("Enable <b>Attacks</b>").click();
  await expect.poll(async () => (await visit(ATTACK)).status, { timeout: 30_000 }).toBe(200);
});

it("goes from an event to an exception, and previews a rule", async () => {
  const path = `/notes/7?${new URLSearchParams({ text: "<script>alert(1)</script>" })}`;
  async function openEvent() {
    await fill("Find a request ID", (await visit(path)).requestId);
    await page.keyboard.press("Enter");
    await page.getByRole("table", { name: "Firewall events" }).getByText("/notes/7").waitFor();
    await expect.poll(() => page.getByRole("button", { name: "Details" }).count()).toBe(1);
    await click("Details");
  }
  await show("Rules");
  await click("Add rule");
  await fill("Expression", 'cf.waf.score le 20 and not http.referer contains "x"');
  await page.getByText("Not recorded, so not checked: http.referer").waitFor();
  await fill("Expression", "cf.waf.score le 20");
  await page
    .getByRole("table", { name: "Requests that it would have matched" })
    .getByText("GET /search")
    .first()
    .waitFor();
  await save("Save rule");

  await show("Activity");
  await openEvent();
  await click("Record details");
  await page.getByText("New events show their sender").waitFor();
  await click("Close");
  await page.goto(`${edge.url}/_edge/#/firewall?requestId=none`);
  await page.getByText("Attacks and rule matches appear here.").waitFor();
  await openEvent();
  await page.getByRole("dialog").getByText("<script>alert(1)</script>").waitFor();
  await click("Allow this field here");
  await page.getByText("Leaves query:text out of the attack score on /notes/{id}").waitFor();
  await click("Apply");
  await page.getByText("Done.").waitFor();
  await click("Close");
  expect((await visit(path)).status).not.toBe(403);
  expect((await visit(ATTACK)).status).toBe(403);
});

it("limits the addresses of a list, and keeps the list while it is used", async () => {
  await show("Lists");
  await click("Add list");
  await fill("Name", "local");
  await click("Create list");
  await fill("Items", "127.0.0.0/8 # this machine\nnowhere");
  await click("Save items");
  await page.getByText('"nowhere" is not an IP address').waitFor();
  await fill("Items", "127.0.0.0/8 # this machine\n::1");
  await save("Save items");

  await show("Rules");
  await click("Add rate limit");
  await fill("Expression", 'ip.src in $local and http.request.uri.path eq "/login"');
  await fill("Requests", "1");
  await fill("Count only", 'http.request.method eq "GET"');
  await save("Save rate limit");
  await page.getByText('1 in 60 s, by ip.src, counting http.request.method eq "GET"').waitFor();
  expect([(await visit("/login")).status, (await visit("/login")).status]).toEqual([200, 429]);

  await show("Lists");
  await click("Delete");
  await click("Delete list");
  await page.getByText("uses this list").waitFor();
  await click("Cancel");
});

it("keeps what the editor has no field for", async () => {
  const path = "Z/rulesets/phases/http_request_cache_settings/entrypoint";
  const action_parameters = { cache: true, cache_key: { cache_by_device_type: true } };
  await edge.api("POST", `${path}/rules`, {
    action: "set_cache_settings",
    expression: "true",
    action_parameters,
  });
  await page.getByRole("link", { name: "Rules" }).click();
  await page
    .getByRole("table", { name: "Cache rules" })
    .getByRole("button", { name: "Edit" })
    .click();
  await fill("Edge TTL (s)", "300");
  await save("Save cache rule");
  expect((await edge.api("GET", path)).result.rules[0].action_parameters).toEqual({
    ...action_parameters,
    edge_ttl: { mode: "override_origin", default: 300 },
  });
});
