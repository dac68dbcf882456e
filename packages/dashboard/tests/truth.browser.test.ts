import { startOrigin, startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { newTab, signIn } from "./tabs.ts";

const POLL = { timeout: 30_000 };
const asked = new Set();
let origin;
let edge;
let page;

beforeAll(async () => {
  origin = await startOrigin(({ url }, response) => {
    asked.add(url);
    if (url === "/") return void response.writeHead(302, { location: "/en/" }).end();
    response.writeHead(200, { "content-type": "text/html", "cache-control": "max-age=600" });
    response.end('<a href="shop">Shop</a>');
  });
  edge = await startSelvedge({ origin: origin.url, processes: ["analytics"] });
});
afterAll(() => Promise.all([edge.stop(), origin.close()]));
beforeEach(async () => {
  page = await newTab(edge);
});

const open = (route) => signIn(page, edge, route);

async function visit(url) {
  const response = await fetch(url);
  await response.bytes();
  return response.headers;
}

test("sample traffic follows the site's redirects", async () => {
  await open("cache");
  await page.getByText("No requests in this period").waitFor();
  await page.button("Send sample traffic").click();
  await expect.poll(() => asked.has("/en/shop"), POLL).toBe(true);
});

test("a path is purged on the hosts that visitors use, and a CSV is named for its rows", async () => {
  const url = `${edge.url.replace("127.0.0.1", "localhost")}/a.css`;
  const status = async () => (await visit(url)).get("cf-cache-status");
  await expect.poll(status, POLL).toBe("HIT");
  await open("cache");
  await page.card("Hosts").getByText("localhost").waitFor();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.card("Hosts").getByText("CSV").click(),
  ]);
  expect(download.suggestedFilename()).toBe("selvedge-http-requests-by-host.csv");

  await page.button("Purge").click();
  await page.getByLabel("URLs or paths").fill("/a.css,/b.css");
  await page.button("Purge these").click();
  await page.getByText("Put each on its own line").waitFor();
  await page.getByLabel("URLs or paths").fill("/a.css");
  await page.button("Purge these").click();
  await expect.poll(status, POLL).toBe("MISS");
});

test("shares are of all events, which can all be shown, and found outside the period", async () => {
  const attack = (index) => visit(`${edge.url}/page-${index}?q=1'+or+1=1--`);
  for (let index = 0; index < 100; index++) await attack(index);
  const events = async () =>
    (await edge.api("GET", "Z/analytics/firewall?metrics=events")).result.rows[0].events;
  await expect.poll(events, POLL).toBe(100);
  const shown = () => page.getByRole("button", { name: "Details" }).count();

  await open("firewall");
  await expect
    .poll(() => page.card("Paths").locator(".top-share").first().textContent(), POLL)
    .toMatch(/^1(\.0)?%$/);
  await expect.poll(shown, POLL).toBe(50);
  await page.button("Show more").click();
  await expect.poll(shown, POLL).toBe(100);

  const id = (await edge.api("GET", "Z/analytics/firewall/events")).result.rows[0].requestId;
  const ago = (hours) => new Date(Date.now() - hours * 3_600_000).toISOString();
  await page.goto(`${edge.url}/_edge/#/firewall?since=${ago(3)}&until=${ago(2)}&requestId=${id}`);
  await expect.poll(shown, POLL).toBe(1);
});

test("a zoom that includes the present goes on updating", async () => {
  const at = (minutes) => new Date(Date.now() + minutes * 60_000).toISOString();
  await visit(`${edge.url}/zoom`);
  await page.clock.install();
  await open(`cache?since=${at(-5)}&until=${at(60)}&path=/zoom`);
  await page.card("Methods").getByText("GET").waitFor();
  await fetch(`${edge.url}/zoom`, { method: "POST" });
  const methods = () => page.clock.runFor(10_000).then(() => page.card("Methods").textContent());
  await expect.poll(methods, { ...POLL, interval: 500 }).toContain("POST");
});

test("a refresh leaves a request ID that is being typed", async () => {
  await page.clock.install();
  await open("firewall");
  await page.getByRole("table", { name: "Firewall events" }).waitFor();
  await page.field("Find a request ID").pressSequentially("half");
  await Promise.all([page.waitForResponse(/firewall\/events/), page.clock.runFor(11_000)]);
  await page.clock.runFor(1000);
  expect(await page.field("Find a request ID").inputValue()).toBe("half");
});

test("a cache rule's TTL needs no purge", async () => {
  const status = async () => (await visit(`${edge.url}/kept.css`)).get("cf-cache-status");
  await expect.poll(status, POLL).toBe("HIT");
  await open("rules");
  await page.button("Add cache rule").click();
  await page.field("Expression").fill('http.request.uri.path eq "/kept.css"');
  await page.field("Edge TTL (s)").fill("1");
  await page.save("Save cache rule");
  await expect.poll(status, POLL).not.toBe("HIT");
});

test("a token's areas show what wider ones give them", async () => {
  const access = (name) => page.getByRole("radiogroup", { name, exact: true });
  await open("tokens");
  await page.button("New token").click();
  await access("Cache settings and purging").getByLabel("Write").check();
  await access("Purging alone").getByRole("radio", { checked: true, name: "Write" }).waitFor();
  await access("Everything").getByLabel("Write").check();
  const checked = page.getByRole("dialog").getByRole("radio", { checked: true, name: "Write" });
  await expect.poll(() => checked.count()).toBe(await page.getByRole("radiogroup").count());
});
