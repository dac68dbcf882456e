import { launchBrowser, startOrigin, startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";

const POLL = { timeout: 30_000 };
const IGNORED = "Z/settings/ignored_query_parameters";

let origin;
let edge;
let browser;
let page;
const pageErrors = [];

beforeAll(async () => {
  origin = await startOrigin(({ url }, response) => {
    if (url === "/down") return response.destroy();
    const cookie = url === "/theme.css" && { "set-cookie": "a=b", "content-type": "text/css" };
    response.writeHead(200, { "cache-control": "max-age=3600", ...cookie }).end("text");
  });
  [edge, browser] = await Promise.all([
    startSelvedge({ origin: origin.url, processes: ["analytics"] }),
    launchBrowser(),
  ]);
  page = await browser.newPage();
  page.setDefaultTimeout(POLL.timeout);
  page.on("pageerror", (error) => pageErrors.push(error));
  await page.goto(`${edge.url}/_edge/`);
  await page.getByLabel("API token", { exact: true }).fill(edge.token);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Overview" }).waitFor();
});
afterAll(async () => {
  await Promise.all([browser.close(), edge.stop(), origin.close()]);
  expect(pageErrors).toEqual([]);
});

const click = (name) => page.getByRole("button", { name, exact: true }).click();
const campaign = () => visit(`/offer?utm_source=${crypto.randomUUID()}`);

async function visit(path) {
  const response = await fetch(edge.url + path);
  await response.bytes();
  return response.headers.get("cf-cache-status");
}

/** Opens the page afresh until it has the text, rather than wait for it to refresh itself. */
async function shows(text) {
  const isShown = async () => {
    await page.getByRole("link", { name: "Tokens", exact: true }).click();
    await page.getByRole("heading", { name: "Tokens", exact: true, level: 1 }).waitFor();
    await page.getByRole("link", { name: "Overview", exact: true }).click();
    await page.getByText(text).waitFor({ timeout: 2000 });
    return true;
  };
  await expect.poll(isShown, POLL).toBe(true);
}

test("development mode is named in place of an all-clear, and can be turned off", async () => {
  await page.getByText("no recent visit").waitFor();
  await edge.api("PATCH", "Z/settings/development_mode", { value: "on" });
  await shows("Put right what is named above");
  expect(await page.getByText("Nothing to fix").count()).toBe(0);
  await click("Turn it off");
  await page.getByText("Nothing to fix").waitFor();
});

test("advice is previewed, applied, measured and undone", { timeout: 90_000 }, async () => {
  for (let i = 0; i < 5; i++) expect(await campaign()).toBe("MISS");
  await shows("5 requests for 1 path");
  await page.getByText("Add utm_* to the ignored query parameters").waitFor();
  await page.getByText("The site is well").waitFor();
  await page.getByRole("region", { name: "What changed" }).getByText("5up from 0").waitFor();

  await click("Apply");
  await page.getByText("Nothing to fix").waitFor();
  for (let i = 0; i < 3; i++) await campaign();
  expect(await campaign()).toBe("HIT");
  await shows("served 0% of 5 requests before, and 75% of 4 requests since");
  await campaign();
  await shows("80% of 5 requests since");

  await click("Undo");
  await page.getByRole("button", { name: "Apply" }).waitFor();
  expect(await campaign()).toBe("MISS");
});

test("an undo does not overwrite a newer change", async () => {
  await click("Apply");
  await page.getByText("Applied", { exact: true }).waitFor();
  await edge.api("PATCH", IGNORED, { value: ["utm_*", "mine"] });
  await click("Undo");
  await page.getByRole("alert").waitFor();
  expect((await edge.api("GET", IGNORED)).result.value).toEqual(["utm_*", "mine"]);
});

test("a rule from advice serves this browser's own requests", async () => {
  for (let i = 0; i < 3; i++) await visit("/theme.css");
  await shows("Add a cache rule that keeps these files");
  await click("Apply");
  await page.getByText("Delete that rule.", { exact: true }).waitFor();
  const fetched = () =>
    page.evaluate(async () => {
      const response = await fetch("/theme.css", { credentials: "omit", cache: "no-store" });
      await response.text();
      return response.headers.get("cf-cache-status");
    });
  await expect.poll(fetched, POLL).toBe("HIT");
});

test("a failing origin is named, here and on the cache page", async () => {
  for (let i = 0; i < 3; i++) await visit("/down");
  await shows("The origin is failing: 3 of");
  await page.getByText("Needs attention").waitFor();
  await page.getByRole("link", { name: "Cache", exact: true }).click();
  await page.getByRole("region", { name: "What to fix" }).getByText("Put right").waitFor();
  expect(await page.getByText("Nothing to fix").count()).toBe(0);
});
