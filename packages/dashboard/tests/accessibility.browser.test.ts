import { startDemoSite } from "@selvedge/demo";
import { launchBrowser, startSelvedge } from "@selvedge/testing";
import axe from "axe-core";
import { afterAll, beforeAll, expect, test } from "vitest";

/** Views that the menu does not link to. */
const INNER_VIEWS = ["#/firewall?view=rules", "#/firewall?view=lists"];
let demo;
let edge;
let browser;

beforeAll(async () => {
  demo = await startDemoSite();
  [edge, browser] = await Promise.all([startSelvedge({ origin: demo.url }), launchBrowser()]);
  await edge.api("PUT", "Z/hash_lists/known", {});
  for (let visit = 0; visit < 6; visit++) {
    for (const path of [
      `/?utm_source=${visit}`,
      "/assets/logo.svg",
      "/photos/denim.jpg",
      "/?q=1'+or+1=1--",
    ]) {
      await (await fetch(edge.url + path)).bytes();
    }
  }
});
afterAll(() => Promise.all([browser.close(), edge.stop(), demo.close()]));

test.each(["light", "dark"])("every page passes axe in the %s theme", async (colorScheme) => {
  const page = await browser.newPage({ colorScheme, reducedMotion: "reduce" });
  const faults = [];
  async function check(name) {
    await expect.poll(() => page.getByRole("status", { name: "Loading" }).count()).toBe(0);
    const { violations } = await page.evaluate("axe.run()");
    for (const { id, nodes } of violations) {
      faults.push(...nodes.map(({ html }) => `${name} ${id}: ${html.slice(0, 100)}`));
    }
  }

  await page.goto(`${edge.url}/_edge/`);
  await page.evaluate(axe.source);
  await page.getByLabel("API token", { exact: true }).fill(edge.token);
  await check("sign-in");
  await page.keyboard.press("Enter");
  const links = page.getByRole("navigation").getByRole("link");
  await links.first().waitFor();
  const routes = await links.evaluateAll((all) => all.map((link) => link.hash).filter(Boolean));
  expect(routes.length).toBeGreaterThan(10);
  for (const route of [...routes, ...INNER_VIEWS]) {
    await page.goto(`${edge.url}/_edge/${route}`);
    await page.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
    await check(route);
  }
  expect(faults).toEqual([]);

  await page.evaluate("document.querySelector('main').append(document.createElement('input'))");
  await check("spoiled");
  expect(faults).toEqual(["spoiled label: <input>"]);
  await page.close();
});
