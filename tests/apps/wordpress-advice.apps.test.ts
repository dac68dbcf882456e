import { writeFile } from "node:fs/promises";
import { launchBrowser } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { get, newVisitor } from "./visitor.ts";
import { startWordPress } from "./wordpress.ts";

const POSTS = ["herons", "egrets", "bitterns"];
const READERS = 8;
/** A request for /favicon.ico races the next page, so the rounds would differ by chance. */
const INLINE_ICON = `<?php add_action('wp_head', fn() => print '<link rel="icon" href="data:,">');`;

const faults = [];
let site;
let browser;
let owner;

beforeAll(async () => {
  site = await startWordPress();
  await writeFile(`${site.root}/wp-content/mu-plugins/icon.php`, INLINE_ICON);
  for (const title of POSTS) {
    await site.php(`wp_insert_post(['post_title' => '${title}', 'post_status' => 'publish']);`);
  }
  browser = await launchBrowser();
  owner = await newVisitor(browser, faults);
  await site.signIn(owner);
}, 300_000);
afterAll(() => Promise.all([browser?.close(), site?.stop()]));

/** Readers in browsers, half with an analytics cookie, among a feed reader and the owner. */
async function browse() {
  for (let n = 0; n < READERS; n++) {
    const reader = await newVisitor(browser, faults);
    if (n % 2) await reader.context().addCookies([{ name: "_ga", value: `${n}`, url: site.url }]);
    const pages = ["/", `/${POSTS[n % 2]}/`, n % 4 ? `/?s=${n}` : `/${POSTS[2]}/`];
    for (const path of pages) {
      await reader.goto(site.url + path);
      expect(await reader.locator("#wpadminbar").count()).toBe(0);
    }
    await reader.context().close();
    await get(`${site.url}/feed/`);
    if (n % 3) continue;
    await owner.goto(site.url);
    expect(await owner.locator("#wpadminbar").count()).toBe(1);
  }
}

/** Browses from a cold cache, and gives the period with its totals once all is recorded. */
async function round(name) {
  await site.api("POST", "Z/purge_cache", { purge_everything: true });
  const since = new Date().toISOString();
  await browse();
  const period = `since=${since}&until=${new Date().toISOString()}`;
  const totals = async (query) => (await site.api("GET", `Z/analytics/http?${query}`)).rows[0];
  // Each gateway sends its events in order, every quarter of a second.
  await vi.waitFor(
    async () => {
      await get(`${site.url}/${name}`);
      expect((await totals(`filter=path=/${name}`))?.requests).toBeGreaterThan(3);
    },
    { timeout: 30_000, interval: 300 },
  );
  return { period, ...(await totals(`${period}&metrics=requests,edgeRequests`)) };
}

test("the advice raises the hit ratio by what it promised, within a fifth", async () => {
  // The owner's browser keeps the files that it has seen, so it sees them before either round.
  await owner.goto(site.url);
  const before = await round("first");
  const advice = await site.api("GET", `Z/analytics/advice?${before.period}`);
  const saved = advice.reduce((sum, { saves }) => sum + saves.requests, 0);
  expect(saved).toBeGreaterThan(2 * READERS);
  const promised = saved / before.requests;
  for (const { method, path, body } of advice.flatMap(({ actions }) => actions)) {
    await site.api(method, path, body);
  }

  const after = await round("second");
  const [from, to] = [before, after].map((each) => each.edgeRequests / each.requests);
  expect(after.requests).toBe(before.requests);
  expect(Math.abs(to - from - promised)).toBeLessThanOrEqual(promised / 5);
  expect(await site.api("GET", `Z/analytics/advice?${after.period}`)).toEqual([]);
  expect(faults).toEqual([]);
}, 240_000);
