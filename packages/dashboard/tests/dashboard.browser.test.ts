import { readFile } from "node:fs/promises";
import { startDemoSite } from "@selvedge/demo";
import { startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { newTab, signIn } from "./tabs.ts";

const POLL = { timeout: 40_000 };

let demo;
let edge;
let page;

beforeAll(async () => {
  demo = await startDemoSite();
  edge = await startSelvedge({ origin: demo.url, processes: ["analytics", "images"] });
});
afterAll(() => Promise.all([edge.stop(), demo.close()]));
beforeEach(async () => {
  page = await newTab(edge, { permissions: ["clipboard-read", "clipboard-write"] });
});

const open = (route = "cache", token = edge.token) => signIn(page, edge, route, token);
const cacheStatus = async (path: string) => {
  const response = await fetch(edge.url + path);
  await response.bytes();
  return response.headers.get("cf-cache-status");
};

test("signs in, keeps the token within the tab, and signs out", async () => {
  await open("", "wrong");
  expect(await page.getByRole("alert").textContent()).toContain("not accepted");
  await open("", ` ${edge.token} `);
  await page.getByRole("heading", { name: "Overview", exact: true }).waitFor();
  await page.reload();
  await page.button("Sign out").waitFor();
  expect(JSON.stringify(await page.context().storageState())).not.toContain(edge.token);
  await page.button("Sign out").click();
  expect(await page.evaluate("sessionStorage.length")).toBe(0);
});

test("an empty dashboard fills with sample traffic, and advises on the demo's mistakes", {
  timeout: 180_000,
}, async () => {
  await open();
  await page.getByText("No requests in this period").waitFor();
  await page.button("Send sample traffic").click();
  await page.getByRole("img", { name: "Requests by cache status" }).waitFor({ timeout: 120_000 });
  await page
    .card("Requests over time")
    .getByText("Send sample traffic")
    .waitFor({ timeout: 120_000 });
  await expect
    .poll(() => page.card("What to fix").textContent(), POLL)
    .toContain("/assets/logo.svg");
  await page.card("Cache statuses").getByRole("button", { name: /^hit/ }).waitFor();
});

test("the keyboard filters and switches to bytes, and the URL keeps both", async () => {
  await cacheStatus("/assets/logo.svg");
  await cacheStatus("/about");
  await open();
  await page
    .card("Why the origin was asked")
    .getByRole("button", { name: /Set-Cookie/ })
    .press("Enter");
  await page.getByRole("radio", { name: "Requests" }).press("ArrowRight");
  expect(new URL(page.url()).hash).toBe("#/cache?cacheReason=Set-Cookie&unit=bytes");

  await page.reload();
  await page.card("Bytes over time").waitFor();
  await expect
    .poll(() => page.card("Paths").locator(".top-label").allTextContents(), POLL)
    .toEqual(["/assets/logo.svg"]);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.card("Paths").getByText("CSV").click(),
  ]);
  expect(await readFile(await download.path(), "utf8")).toMatch(
    /path,bytes\r?\n\/assets\/logo.svg,\d+/,
  );

  await page.goBack();
  await page.card("Requests over time").waitFor();
  await page.button("Clear filters").click();
  expect(new URL(page.url()).hash).toBe("#/cache");
});

test("an empty period points to imported requests, whose advice names each host", async () => {
  const lines = ["a.example", "b.example"].map((ClientRequestHost) =>
    `${JSON.stringify({
      EdgeStartTimestamp: Date.now() - 3 * 86_400_000,
      ClientRequestHost,
      ClientRequestURI: "/imported",
      CacheCacheStatus: "revalidated",
    })}\n`.repeat(5),
  );
  await edge.api("POST", "Z/analytics/import", lines.join(""));
  await open("cache?unit=bytes&path=/imported");
  await page.button("Show the 10 requests of the last 21 days").click();
  await expect
    .poll(() => page.card("What to fix").getByRole("button").allTextContents(), POLL)
    .toEqual(["a.example/imported450%", "b.example/imported450%"]);
});

test("purges a path, and gives the focus back", async () => {
  await expect.poll(() => cacheStatus("/assets/site.css"), POLL).toBe("HIT");
  await open();
  await page.button("Purge").click();
  await page.getByLabel("URLs or paths").fill("\n /assets/site.css \n");
  await page.button("Purge these").click();
  await page.getByText("Purged http").waitFor();
  expect(await cacheStatus("/assets/site.css")).toBe("MISS");
  await page.keyboard.press("Escape");
  await expect.poll(() => page.locator(":focus").textContent(), POLL).toBe("Purge");
});

test("shows a failure, and recovers from it", async () => {
  await page.route("**/analytics/**", (route) => route.abort());
  await open();
  expect(await page.getByRole("alert").textContent()).toContain("did not answer");
  await page.unrouteAll();
  await page.button("Try again").click();
  await page.getByText("Served by edge").waitFor();
});

test("the playground compares sizes, and copies a srcset", async () => {
  await open("images?source=/photos/denim.jpg&width=300&height=300&fit=cover&format=webp");
  await page.card("Result").getByText("WEBP, 300 × 300").waitFor();
  await page.card("Result").getByText("JPEG, 1200 × 800").waitFor();
  await page.button("Copy srcset").click();
  const copied = () => page.evaluate("navigator.clipboard.readText()");
  await expect
    .poll(copied, POLL)
    .toContain("/_edge/image/width=640,height=640,fit=cover,format=webp/photos/denim.jpg 640w");
  expect((await copied()).match(/\d+w/g)).toEqual(["320w", "640w", "800w"]);

  await page.field("Height").fill("");
  await page.field("Fit").selectOption("");
  await page.field("More options").fill("trim=0;0;0;700,rotate=90,w=100");
  const candidates = () => page.card("srcset").locator("pre").textContent();
  await expect.poll(candidates, POLL).toMatch(/width=800,format=webp,trim.*=90\/\S+ 800w$/);
  await page.field("More options").fill("trim=0;0;0;700");
  await expect.poll(candidates, POLL).toMatch(/ 500w$/);
});

test("saves a setting without its blank lines", async () => {
  await open("settings");
  const field = page.getByLabel("Ignored query parameters");
  await field.fill("gclid\n\nutm_*\n");
  await page.button("Save").click();
  await page.getByText("Saved", { exact: true }).waitFor();
  expect((await edge.api("GET", "Z/settings/ignored_query_parameters")).result.value).toEqual([
    "gclid",
    "utm_*",
  ]);
});

test("makes a token that works until it is revoked, and keeps its name as text", async () => {
  const name = "<img src=x> & co";
  await open("tokens");
  await page.button("New token").click();
  await page.getByLabel("Name", { exact: true }).fill(name);
  await page.getByRole("radiogroup", { name: "Cache settings" }).getByLabel("Read").check();
  await page.button("Create token").click();
  const token = String(await page.getByRole("dialog").locator("pre").textContent());
  const verify = () => edge.api("GET", "/user/tokens/verify", undefined, { token });
  expect((await verify()).result).toMatchObject({ name, scopes: ["cache:read"] });
  await page.button("Done").click();
  await page.getByRole("row", { name }).getByRole("button", { name: "Revoke" }).click();
  await page.button("Revoke token").click();
  await page.getByText("Only the admin token exists").waitFor();
  expect((await verify()).status).toBe(401);
});

test("follows the system's theme until one is chosen", async () => {
  const scheme = () => page.evaluate("document.documentElement.style.colorScheme");
  await page.emulateMedia({ colorScheme: "dark" });
  await open();
  expect(await scheme()).toBe("dark");
  await page.button("Use the light theme").click();
  await page.reload();
  expect(await scheme()).toBe("light");
});
