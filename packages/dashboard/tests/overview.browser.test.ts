import { startOrigin, startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { openTab } from "./tabs.ts";

const POLL = { timeout: 30_000 };
const RULES = "Z/rulesets/phases/http_request_cache_settings/entrypoint";

let origin;
let edge;
let tab;

beforeAll(async () => {
  origin = await startOrigin(({ url }, response) => {
    if (url === "/down") return response.destroy();
    if (url === "/about") return response.writeHead(200, { "content-type": "text/html" }).end("us");
    response.writeHead(200, { "cache-control": "max-age=3600" }).end("text");
  });
  const alerts = { webhooks: { ops: { url_env: "OPS" } }, attacks: { min_requests: 5 } };
  const env = { OPS: `${origin.url}/hook` };
  edge = await startSelvedge({
    origin: origin.url,
    processes: ["analytics"],
    config: { alerts },
    env,
  });
});
beforeEach(async () => {
  tab = await openTab(edge);
});
afterAll(() => Promise.all([edge.stop(), origin.close()]));

const campaign = () => visit(`/offer?utm_source=${crypto.randomUUID()}`);

async function visit(path) {
  const response = await fetch(edge.url + path);
  await response.bytes();
  return response.headers.get("cf-cache-status");
}

/** Reloads the page until it has the text, rather than wait for it to refresh itself. */
async function shows(text, page = tab) {
  const isShown = async () => {
    await page.reload();
    await page.getByText(text).waitFor({ timeout: 3000 });
    return true;
  };
  await expect.poll(isShown, POLL).toBe(true);
}

test("development mode is named in place of an all-clear, and can be turned off", async () => {
  await tab.getByText("no recent visit").waitFor();
  await edge.api("PATCH", "Z/settings/development_mode", { value: "on" });
  await shows("Put right what is named above");
  expect(await tab.getByText("Nothing to fix").count()).toBe(0);
  await tab.button("Turn it off").click();
  await tab.getByText("Nothing to fix").waitFor();
});

test("advice is previewed, applied, measured and, after a reload, undone", async () => {
  for (let i = 0; i < 5; i++) expect(await campaign()).toBe("MISS");
  await shows("5 requests for 1 path");
  await tab.getByText("leaves utm_* out of the cache key").waitFor();
  await tab.getByText("The site is well").waitFor();
  await tab.card("What changed").getByText("5up from 0").waitFor();

  await tab.button("Apply").click();
  await tab.getByText("Nothing to fix").waitFor();
  for (let i = 0; i < 3; i++) await campaign();
  expect(await campaign()).toBe("HIT");
  await shows("served 0% of 5 requests in the day before, and 75% of 4 requests after");

  await tab.button("Undo").click();
  await tab.button("Apply").waitFor();
  expect(await campaign()).toBe("MISS");
}, 90_000);

test("advice that two tabs apply makes one rule, and both show it as applied", async () => {
  const other = await openTab(edge);
  await other.button("Apply").waitFor();
  // The second tab must not learn of the change before its own click.
  const clicked = Promise.withResolvers();
  await other.route("**/analytics/advice**", async (route) => {
    await clicked.promise;
    await route.continue();
  });
  await tab.button("Apply").click();
  await tab.button("Undo").waitFor();
  await other.button("Apply").click();
  clicked.resolve();
  await other.button("Undo").waitFor();
  await other.getByText("Nothing to fix").waitFor();
  expect((await edge.api("GET", RULES)).result.rules).toHaveLength(1);
});

test("a page that advice keeps for guests is a hit in a real browser", async () => {
  for (let i = 0; i < 3; i++) await visit("/about");
  await shows("keeps these pages for 5 minutes, for visitors who are not signed in: /about");
  await tab.button("Apply").click();
  await tab.getByText("Nothing to fix").waitFor();
  const opened = async () => (await tab.goto(`${edge.url}/about`)).headerValue("cf-cache-status");
  await expect.poll(opened, POLL).toBe("HIT");
});

test("a burst of attacks needs attention, and a webhook can be tested", async () => {
  const search = `/?${new URLSearchParams({ q: "1' UNION SELECT password FROM users-- " })}`;
  for (let i = 0; i < 5; i++) await visit(search);
  await shows(/^A burst of attacks/);
  await tab.getByText("Needs attention").waitFor();
  await tab.button("Send a test").click();
  await tab.getByText("The test reached ops.").waitFor();
});

test("a failing origin is named at once, here and on the cache page, until it recovers", async () => {
  const miss = () => visit(`/${crypto.randomUUID()}`);
  for (let i = 0; i < 100; i++) await miss();
  // The latest requests are counted by the second.
  await tab.waitForTimeout(1000);
  for (let i = 0; i < 20; i++) await miss();
  await tab.waitForTimeout(1000);
  for (let i = 0; i < 3; i++) await visit("/down");
  await shows("The origin is failing: 3 of");
  await tab.getByText("Needs attention").waitFor();
  await tab.getByRole("link", { name: "Cache", exact: true }).click();
  await tab.card("What to fix").getByText("Put right").waitFor();
  expect(await tab.getByText("Nothing to fix").count()).toBe(0);

  await tab.waitForTimeout(1000);
  await miss();
  await shows("Nothing to fix");
});
