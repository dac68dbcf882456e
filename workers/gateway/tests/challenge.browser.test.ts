import { text } from "node:stream/consumers";
import { launchBrowser } from "@selvedge/testing";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, it } from "vitest";
import { always, type Site, startSite } from "./site.ts";

const HTML = { "content-type": "text/html" };

let site: Site;
let browser: Browser;

beforeAll(async () => {
  [site, browser] = await Promise.all([startSite(), launchBrowser()]);
  const rules = ["js_challenge", "managed_challenge", "challenge"].map((action) => {
    site.route(`/${action}`, async (request, response) => {
      response.writeHead(200, HTML).end(`<h1>Welcome</h1><p>${await text(request)}</p>`);
    });
    return { action, expression: `http.request.uri.path eq "/${action}"` };
  });
  site.route(
    "/form",
    always(
      HTML,
      '<form method="post" action="/js_challenge"><input name="note" value="kept"><button>Send</button></form>',
    ),
  );
  await site.api("PUT", "Z/rulesets/phases/http_request_firewall_custom/entrypoint", { rules });
});
afterAll(() => Promise.all([browser.close(), site.stop()]));

it.each(["js_challenge", "managed_challenge"])(
  "passes %s by itself, and asks no other host",
  async (action) => {
    const page = await browser.newPage();
    const origins = new Set();
    page.on("request", (request) => origins.add(new URL(request.url()).origin));
    await page.goto(`${site.url}/${action}?a=1#part`, { waitUntil: "commit" });
    await page.getByRole("heading", { name: "Welcome" }).waitFor();
    expect(page.url()).toBe(`${site.url}/${action}?a=1#part`);
    expect([...origins]).toEqual([site.url]);
    expect(await page.evaluate(() => document.cookie)).toBe("");
    expect((await page.reload()).status()).toBe(200);
  },
);

it("waits for a key press at an interactive challenge, which then clears the lesser ones", async () => {
  const page = await browser.newPage();
  await page.goto(`${site.url}/challenge`);
  await page.locator("button:focus").waitFor();
  expect(await page.getByRole("status").textContent()).toBe("");
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Welcome" }).waitFor();
  expect((await page.goto(`${site.url}/js_challenge`)).status()).toBe(200);
});

it("sends a challenged form again", async () => {
  const page = await browser.newPage();
  await page.goto(`${site.url}/form`);
  await page.getByRole("button").click();
  await page.getByText("note=kept").waitFor();
});

it("says what is missing to a browser without scripts or without cookies", async () => {
  const scriptless = await browser.newPage({ javaScriptEnabled: false });
  await scriptless.goto(`${site.url}/js_challenge`);
  expect(await scriptless.locator("main").innerText()).toContain("needs JavaScript");

  const cookieless = await browser.newPage();
  await cookieless.route("**/_edge/challenge?*", (route) => route.fulfill({ status: 204 }));
  await cookieless.goto(`${site.url}/js_challenge`);
  await cookieless.getByRole("status").getByText("needs a cookie").waitFor();
});
