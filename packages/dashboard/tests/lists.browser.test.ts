import { readFile } from "node:fs/promises";
import { startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, beforeEach, expect, it } from "vitest";
import { openTab } from "./tabs.ts";

let edge;
let page;

beforeAll(async () => {
  edge = await startSelvedge({ processes: [] });
});
afterAll(() => edge.stop());
beforeEach(async () => {
  page = await openTab(edge, "firewall?view=lists");
});

const see = (name: string) => page.getByRole("cell", { name, exact: true }).waitFor();
const rowOf = (list: string) => page.getByRole("row", { name: `$${list}` });
const open = (list: string) => rowOf(list).getByRole("button", { name: "Edit items" }).click();
const choose = (text: string) =>
  page
    .getByLabel("Import a file")
    .setInputFiles({ name: "list.txt", mimeType: "", buffer: Buffer.from(text) });

async function create(name: string) {
  await page.button("Add list").click();
  await page.field("Name").fill(name);
  await page.button("Create list").click();
}

async function save(list: string, count: string) {
  await page.button("Save items").click();
  await rowOf(list).getByRole("cell", { name: count, exact: true }).waitFor();
}

it("imports a long blocklist, and pages, searches and edits it", async () => {
  const lines = Array.from(
    { length: 20_000 },
    (_, n) => `10.${n >> 8}.${n & 255}.0/24 ; <b>${n}</b>`,
  );
  await create("drop");
  await choose(`; header\n${lines.with(6, "10.0.6").join("\n")}`);
  await page.button("Save items").click();
  await page.getByText('Line 8: "10.0.6" is not an IP address').waitFor();
  await choose(lines.join("\r\n"));
  await save("drop", "20,000");

  await open("drop");
  await see("<b>0</b>");
  await page.button("Next").click();
  await see("10.0.10.0/24");
  await page.button("Previous").click();
  await see("10.0.0.0/24");
  await page.field("Search the list").fill("10.78.31.200");
  await page.button("Search").click();
  await page.button("Remove 10.78.31.0/24").click();
  await page.getByText("Nothing matches").waitFor();

  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.button("Download all").click(),
  ]);
  const saved = JSON.parse(await readFile(await download.path(), "utf8"));
  expect([saved.length, saved[0]]).toEqual([19_999, { ip: "10.0.0.0/24", comment: "<b>0</b>" }]);

  await page.field("Items").fill("::1");
  await page.getByLabel("Replace what is listed").check();
  await save("drop", "1");
});

it("takes redirects as CSV, and says why it refuses a loop", async () => {
  await page.goto(`${edge.url}/_edge/#/rules?view=lists`);
  await create("pages");
  await page.field("Items").fill("example.com/a,/b\nexample.com/b,/a");
  await page.button("Save items").click();
  await page.getByText("This would make a redirect loop").waitFor();
  await page
    .field("Items")
    .fill("example.com/a,/b\nexample.com/news/,https://example.com/blog/,308,TRUE,,TRUE,TRUE");
  await save("pages", "2");
  await open("pages");
  await see("308 Subpaths Keeps rest of path Keeps query");
  await page.button("Close").click();

  await page.getByRole("radio", { name: "Traffic rules" }).click();
  await page.button("Add bulk redirect rule").click();
  await page.getByLabel("List", { exact: true }).selectOption("pages");
  await page.button("Save bulk redirect rule").click();
  await page.getByRole("cell", { name: "http.request.full_uri in $pages" }).waitFor();
});
