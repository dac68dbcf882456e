import { launchBrowser, type TestSelvedge } from "@selvedge/testing";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";

let browser: Browser;
const faults: string[] = [];

beforeAll(async () => {
  browser = await launchBrowser();
});
afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  expect(faults.splice(0)).toEqual([]);
});
afterAll(() => browser.close());

const shortcutsOf = (page: Page) => ({
  button: (name: string) => page.getByRole("button", { name, exact: true }),
  field: (label: string) => page.getByLabel(label, { exact: true }),
  card: (name: string) => page.getByRole("region", { name, exact: true }),
  /** Presses a dialog's button, and waits for the dialog to close. */
  async save(name: string) {
    await page.getByRole("button", { name, exact: true }).click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
  },
});

export type Tab = Page & ReturnType<typeof shortcutsOf>;

/**
 * A blank tab that lasts for one test. The test fails if a script throws, breaks the content
 * security policy or asks another server for anything.
 */
export async function newTab(edge: TestSelvedge, options?: BrowserContextOptions): Promise<Tab> {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(40_000);
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => {
    if (message.text().includes("Content Security Policy")) faults.push(message.text());
  });
  page.on("request", (request) => {
    if (new URL(request.url()).origin !== edge.url) faults.push(`asked for ${request.url()}`);
  });
  return Object.assign(page, shortcutsOf(page));
}

export async function signIn(tab: Tab, edge: TestSelvedge, route = "", token = edge.token) {
  await tab.goto(`${edge.url}/_edge/#/${route}`);
  await tab.field("API token").fill(token);
  await tab.keyboard.press("Enter");
}

/** A new tab, signed in: `const tab = await openTab(edge, "firewall?view=rules")`. */
export async function openTab(edge: TestSelvedge, route = "", token = edge.token): Promise<Tab> {
  const tab = await newTab(edge);
  await signIn(tab, edge, route, token);
  await tab.button("Sign out").waitFor();
  return tab;
}
