import { readFile } from "node:fs/promises";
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
  await page.goto(`${edge.url}/_edge/#/firewall?view=lists`);
  await page.getByLabel("API token").fill(edge.token);
  await page.keyboard.press("Enter");
});

afterAll(async () => {
  await Promise.all([browser.close(), edge.stop()]);
  expect(pageErrors).toEqual([]);
});

const click = (name: string) => page.getByRole("button", { name, exact: true }).click();
const fill = (label: string, text: string) => page.getByLabel(label, { exact: true }).fill(text);
const see = (name: string) => page.getByRole("cell", { name, exact: true }).waitFor();
const rowOf = (list: string) => page.getByRole("row", { name: `$${list}` });
const open = (list: string) => rowOf(list).getByRole("button", { name: "Edit items" }).click();
const choose = (text: string) =>
  page
    .getByLabel("Import a file")
    .setInputFiles({ name: "list.txt", mimeType: "", buffer: Buffer.from(text) });

async function create(name: string) {
  await click("Add list");
  await fill("Name", name);
  await click("Create list");
}

async function save(list: string, count: string) {
  await click("Save items");
  await rowOf(list).getByRole("cell", { name: count, exact: true }).waitFor();
}

it("imports a long blocklist, and pages, searches and edits it", async () => {
  const lines = Array.from(
    { length: 20_000 },
    (_, n) => `10.${n >> 8}.${n & 255}.0/24 ; <b>${n}</b>`,
  );
  await create("drop");
  await choose(`; header\n${lines.with(6, "10.0.6").join("\n")}`);
  await click("Save items");
  await page.getByText('Line 8: "10.0.6" is not an IP address').waitFor();
  await choose(lines.join("\r\n"));
  await save("drop", "20,000");

  await open("drop");
  await see("<b>0</b>");
  await click("Next");
  await see("10.0.10.0/24");
  await click("Previous");
  await see("10.0.0.0/24");
  await fill("Search the list", "10.78.31.200");
  await click("Search");
  await click("Remove 10.78.31.0/24");
  await page.getByText("Nothing matches").waitFor();

  const [download] = await Promise.all([page.waitForEvent("download"), click("Download all")]);
  const saved = JSON.parse(await readFile(await download.path(), "utf8"));
  expect([saved.length, saved[0]]).toEqual([19_999, { ip: "10.0.0.0/24", comment: "<b>0</b>" }]);

  await fill("Items", "::1");
  await page.getByLabel("Replace what is listed").check();
  await save("drop", "1");
});

it("takes redirects as CSV, and says why it refuses a loop", async () => {
  await page.goto(`${edge.url}/_edge/#/rules?view=lists`);
  await create("pages");
  await fill("Items", "example.com/a,/b\nexample.com/b,/a");
  await click("Save items");
  await page.getByText("This would make a redirect loop").waitFor();
  await fill(
    "Items",
    "example.com/a,/b\nexample.com/news/,https://example.com/blog/,308,TRUE,,TRUE,TRUE",
  );
  await save("pages", "2");
  await open("pages");
  await see("308 Subpaths Keeps rest of path Keeps query");
  await click("Close");

  await page.getByRole("radio", { name: "Traffic rules" }).click();
  await click("Add bulk redirect rule");
  await page.getByLabel("List", { exact: true }).selectOption("pages");
  await click("Save bulk redirect rule");
  await page.getByRole("cell", { name: "http.request.full_uri in $pages" }).waitFor();
});
