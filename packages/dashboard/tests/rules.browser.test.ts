import { launchBrowser, startSelvedge, type TestSelvedge } from "@selvedge/testing";
import type { Browser, Page } from "playwright-core";
import { afterAll, beforeAll, expect, it } from "vitest";

let edge: TestSelvedge;
let browser: Browser;
let page: Page;
const pageErrors: Error[] = [];

beforeAll(async () => {
  edge = await startSelvedge({ processes: [] });
  browser = await launchBrowser();
  page = await browser.newPage();
  page.on("pageerror", (error) => pageErrors.push(error));
  await page.goto(`${edge.url}/_edge/#/rules`);
  await page.getByLabel("API token").fill(edge.token);
  await page.keyboard.press("Enter");
});

afterAll(async () => {
  await Promise.all([browser.close(), edge.stop()]);
  expect(pageErrors).toEqual([]);
});

const click = (name: string) => page.getByRole("button", { name, exact: true }).click();
const fill = (label: string, text: string) => page.getByLabel(label, { exact: true }).fill(text);
const visit = (path: string) => fetch(edge.url + path, { method: "HEAD", redirect: "manual" });

async function save(name: string): Promise<void> {
  await click(name);
  await page.getByRole("dialog").waitFor({ state: "detached" });
}

it("makes a redirect from a template, tries it before saving, and is kept from a loop", async () => {
  await click("Redirect a page that has moved");
  await fill("Request URL", `${edge.url}/old-page?a=1`);
  await page.getByText("/new-page?a=1").waitFor();
  await page.getByText("Differs from now").waitFor();
  await fill("Target", "/old-page");
  await click("Save redirect");
  await page.getByText("would redirect in a loop").waitFor();
  await fill("Target", "/plans");
  await save("Save redirect");
  expect((await visit("/old-page")).headers.get("location")).toBe("/plans");
});

it("edits the headers of a template", async () => {
  await click("Security headers");
  await page.getByLabel("Value").nth(1).fill("DENY");
  await save("Save response header rule");
  expect((await visit("/")).headers.get("x-frame-options")).toBe("DENY");
});

it("adds a Page Rule, and finds it in the trace", async () => {
  await page.getByRole("radio", { name: "Page Rules" }).click();
  await click("Add Page Rule");
  await fill("URL", "*/blog/*");
  await click("Cache everything");
  await save("Save Page Rule");
  await page.getByText("edge_cache_ttl 3600").waitFor();

  await page.getByRole("radio", { name: "Trace" }).click();
  await fill("Request URL", `${edge.url}/blog/a`);
  await page.getByText("Page Rule */blog/*").waitFor();
  await page.getByText("3600", { exact: true }).waitFor();
});
