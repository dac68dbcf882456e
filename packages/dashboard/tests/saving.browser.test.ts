import { launchBrowser, startSelvedge, type TestSelvedge } from "@selvedge/testing";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";

const POLL = { timeout: 15_000 };
const FIREWALL = "/rulesets/phases/http_request_firewall_custom/entrypoint";

let edge: TestSelvedge;
let browser: Browser;
let zone: { id: string; account: { id: string } };
const pageErrors: Error[] = [];

beforeAll(async () => {
  [edge, browser] = await Promise.all([
    startSelvedge({ processes: ["analytics"] }),
    launchBrowser(),
  ]);
  [zone] = (await edge.api("GET", "/zones")).result;
});
afterEach(() => Promise.all(browser.contexts().map((context) => context.close())));
afterAll(async () => {
  await Promise.all([browser.close(), edge.stop()]);
  expect(pageErrors).toEqual([]);
});

const call = async (method: string, path: string, body?: object) =>
  (await edge.api(method, `/zones/${zone.id}${path}`, body)).result;
const rules = async (): Promise<Record<string, unknown>[]> => (await call("GET", FIREWALL)).rules;
const block = (description: string, more = {}) => ({
  description,
  expression: `http.request.uri.path eq "/${description}"`,
  action: "block",
  ...more,
});

const field = (tab: Page, label: string) => tab.getByLabel(label, { exact: true });
const click = (tab: Page, name: string) => tab.getByRole("button", { name, exact: true }).click();
const alertOf = (tab: Page) => tab.getByRole("alert").textContent();
const closed = (tab: Page) => tab.getByRole("dialog").waitFor({ state: "detached" });

async function openTab(route: string, token = edge.token): Promise<Page> {
  const tab = await browser.newPage();
  tab.setDefaultTimeout(POLL.timeout);
  tab.on("pageerror", (error) => pageErrors.push(error));
  await tab.goto(`${edge.url}/_edge/#/${route}`);
  await field(tab, "API token").fill(token);
  await tab.keyboard.press("Enter");
  return tab;
}

/** Holds the tab's writes until the returned function is called. */
async function holdWrites(tab: Page): Promise<() => void> {
  let release = () => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  await tab.route("**/client/v4/**", async (route) => {
    if (route.request().method() !== "GET") await released;
    await route.continue();
  });
  return release;
}

it("shows a stale tab the newer setting, keeps typing during a save, and offers a purge", async () => {
  const label = "Default edge cache TTL";
  const stored = async () => (await call("GET", "/settings/edge_cache_ttl")).value;
  const [stale, other] = await Promise.all([openTab("settings"), openTab("settings")]);
  await field(stale, label).fill("100");
  await field(other, label).fill("200");
  await click(other, "Save");
  await click(other, "Purge now");
  await click(other, "Purge everything");
  await other.getByText("Purged.").waitFor();

  await click(stale, "Save");
  expect(await alertOf(stale)).toContain("It is now “200”");
  expect(await stored()).toBe(200);

  const release = await holdWrites(stale);
  await click(stale, "Save");
  await field(stale, label).fill("300");
  release();
  await stale.getByText("Purge now").waitFor();
  expect([await stored(), await field(stale, label).inputValue()]).toEqual([100, "300"]);
});

it("shows a rule's conflict, and keeps its custom response through a change of action", async () => {
  const response = { status_code: 410, content_type: "text/plain", content: "Gone" };
  await call("PUT", FIREWALL, { rules: [block("a", { action_parameters: { response } })] });
  const [stale, other] = [
    await openTab("firewall?view=rules"),
    await openTab("firewall?view=rules"),
  ];
  await click(stale, "Edit");
  await click(other, "Edit");
  await field(other, "Name").fill("theirs");
  await click(other, "Save rule");
  await closed(other);

  await field(stale, "Name").fill("mine");
  await field(stale, "Action").selectOption("log");
  await field(stale, "Action").selectOption("block");
  await click(stale, "Save rule");
  expect(await alertOf(stale)).toContain("It is now “theirs”");
  await click(stale, "Save rule");
  await closed(stale);
  expect(await rules()).toMatchObject([{ description: "mine", action_parameters: { response } }]);
});

it("saves every quick toggle, and moves a rule", async () => {
  await call("PUT", FIREWALL, { rules: [block("a"), block("b"), block("c")] });
  const tab = await openTab("firewall?view=rules");
  const release = await holdWrites(tab);
  for (const name of "aabc") await field(tab, `Enable ${name}`).click();
  await tab.getByRole("button", { name: "Move down" }).first().click();
  release();
  const states = async () => (await rules()).map((rule) => `${rule.description} ${rule.enabled}`);
  await expect.poll(states, POLL).toEqual(["b false", "a true", "c false"]);
});

it("adds a rule once when the first answer is lost", async () => {
  await call("PUT", FIREWALL, { rules: [] });
  const tab = await openTab("firewall?view=rules");
  await tab.route("**/entrypoint/rules", (route) => route.fetch().then(() => route.abort()), {
    times: 1,
  });
  await click(tab, "Add rule");
  await click(tab, "Save rule");
  expect(await alertOf(tab)).toContain("did not answer");
  await click(tab, "Save rule");
  await closed(tab);
  expect(await rules()).toHaveLength(1);
});

it("shows a Page Rule's conflict, and takes no typing that closing would lose", async () => {
  const { id } = await call("POST", "/pagerules", {
    targets: [{ target: "url", constraint: { operator: "matches", value: "*/a/*" } }],
    actions: [{ id: "cache_level", value: "bypass" }],
  });
  const tab = await openTab("rules?view=page-rules");
  await click(tab, "Edit");
  await call("PATCH", `/pagerules/${id}`, { actions: [{ id: "edge_cache_ttl", value: 60 }] });
  await field(tab, "URL").fill("*/b/*");
  await click(tab, "Save Page Rule");
  expect(await alertOf(tab)).toContain("edge_cache_ttl 60");
  await tab.locator("button:focus", { hasText: "Save Page Rule" }).waitFor();

  const release = await holdWrites(tab);
  await field(tab, "URL").press("Enter");
  await tab.locator("form[inert]").waitFor();
  await tab.keyboard.type("late");
  expect(await field(tab, "URL").inputValue()).toBe("*/b/*");
  release();
  await closed(tab);
  expect((await call("GET", `/pagerules/${id}`)).targets[0].constraint.value).toBe("*/b/*");
});

it("does not replace list items that it has not seen", async () => {
  const lists = `/accounts/${zone.account.id}/rules/lists`;
  const { id } = (await edge.api("POST", lists, { name: "office", kind: "ip" })).result;
  const add = (ip: string) => edge.api("POST", `${lists}/${id}/items`, [{ ip }]);
  const count = async () => (await edge.api("GET", `${lists}/${id}`)).result.num_items;
  await add("192.0.2.1");
  const tab = await openTab("firewall?view=lists");
  await click(tab, "Edit items");
  await tab.getByLabel("Replace what is listed").check();
  await field(tab, "Items").fill("192.0.2.3");
  await add("192.0.2.2");
  await click(tab, "Save items");
  expect([await alertOf(tab), await count()]).toEqual([expect.stringContaining("has 2 now"), 2]);
  await click(tab, "Save items");
  await closed(tab);
  expect(await count()).toBe(1);
});

it("gives a narrow token its own pages, and says when it is revoked", async () => {
  const body = { name: "narrow", scopes: ["rules.page:read"] };
  const { id, value } = (await edge.api("POST", "/user/tokens", body)).result;
  const tab = await openTab("", value);
  await tab.getByRole("heading", { name: "Page Rules" }).waitFor();
  await tab.getByRole("status", { name: "Loading" }).waitFor({ state: "detached" });
  const menu = tab.getByRole("navigation").getByRole("link");
  expect(await menu.allTextContents()).toEqual(["Rules"]);
  expect(await tab.getByRole("main").getByRole("button").count()).toBe(0);
  await tab.goto(`${edge.url}/_edge/#/tokens`);
  await tab.getByText("It needs tokens:read.").waitFor();

  await edge.api("DELETE", `/user/tokens/${id}`);
  await menu.click();
  expect(await alertOf(tab)).toContain("revoked or has expired");
});
