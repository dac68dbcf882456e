import { startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, it } from "vitest";
import { openTab, type Tab } from "./tabs.ts";

const FIREWALL = "/rulesets/phases/http_request_firewall_custom/entrypoint";

let edge;

beforeAll(async () => {
  edge = await startSelvedge({ processes: ["analytics", "matcher"] });
});
afterAll(() => edge.stop());

const call = async (method: string, path: string, body?: object) =>
  (await edge.api(method, `Z${path}`, body)).result;
const rules = async (): Promise<Record<string, unknown>[]> => (await call("GET", FIREWALL)).rules;
const block = (description: string, more = {}) => ({
  description,
  expression: `http.request.uri.path eq "/${description}"`,
  action: "block",
  ...more,
});

const alertOf = (tab: Tab) => tab.getByRole("alert").textContent();

/** Holds the tab's writes until the returned function is called. */
async function holdWrites(tab: Tab): Promise<() => void> {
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
  const [stale, other] = await Promise.all([openTab(edge, "settings"), openTab(edge, "settings")]);
  await stale.field(label).fill("100");
  await other.field(label).fill("200");
  await other.button("Save").click();
  await other.button("Purge now").click();
  await other.button("Purge everything").click();
  await other.getByText("Purged.").waitFor();

  await stale.button("Save").click();
  expect(await alertOf(stale)).toContain("It is now “200”");
  expect(await stored()).toBe(200);

  const release = await holdWrites(stale);
  await stale.button("Save").click();
  await stale.field(label).fill("300");
  release();
  await stale.getByText("Purge now").waitFor();
  expect([await stored(), await stale.field(label).inputValue()]).toEqual([100, "300"]);
});

it("does not overwrite what another tab saves while its own write is on the way", async () => {
  const [slow, other] = await Promise.all([openTab(edge, "settings"), openTab(edge, "settings")]);
  const release = await holdWrites(slow);
  await slow.field("Origin timeout").fill("30");
  await Promise.all([
    slow.waitForRequest((request) => request.method() === "PATCH"),
    slow.button("Save").click(),
  ]);
  await other.field("Origin timeout").fill("90");
  await other.button("Save").click();
  await other.getByText("Saved", { exact: true }).waitFor();
  release();
  expect(await alertOf(slow)).toContain("changed elsewhere");
  expect((await call("GET", "/settings/proxy_read_timeout")).value).toBe(90);
});

it("shows a rule's conflict, and keeps its custom response through a change of action", async () => {
  const response = { status_code: 410, content_type: "text/plain", content: "Gone" };
  await call("PUT", FIREWALL, { rules: [block("a", { action_parameters: { response } })] });
  const [stale, other] = [
    await openTab(edge, "firewall?view=rules"),
    await openTab(edge, "firewall?view=rules"),
  ];
  await stale.button("Edit").click();
  await other.button("Edit").click();
  await other.field("Name").fill("theirs");
  await other.save("Save rule");

  await stale.field("Name").fill("mine");
  await stale.field("Action").selectOption("log");
  await stale.field("Action").selectOption("block");
  await stale.button("Save rule").click();
  expect(await alertOf(stale)).toContain("It is now “theirs”");
  await stale.save("Save rule");
  expect(await rules()).toMatchObject([{ description: "mine", action_parameters: { response } }]);
});

it("saves every quick toggle, and moves a rule", async () => {
  await call("PUT", FIREWALL, { rules: [block("a"), block("b"), block("c")] });
  const tab = await openTab(edge, "firewall?view=rules");
  const release = await holdWrites(tab);
  for (const name of "aabc") await tab.field(`Enable ${name}`).click();
  await tab.getByRole("button", { name: "Move down" }).first().click();
  release();
  const states = async () => (await rules()).map((rule) => `${rule.description} ${rule.enabled}`);
  await expect.poll(states).toEqual(["b false", "a true", "c false"]);
});

/** The next write arrives, but neither its answer does, nor those of so many reads after it. */
async function loseAnswer(tab: Tab, path: RegExp, reads: number) {
  let lost: number | undefined;
  await tab.route(path, async (route) => {
    if (route.request().method() !== "GET") lost ??= 0;
    if (lost === undefined || lost++ > reads) return route.fallback();
    await route.fetch();
    await route.abort();
  });
}

it("adds a rule or a Page Rule once when the first answer is lost", async () => {
  await call("PUT", FIREWALL, { rules: [] });
  const tab = await openTab(edge, "firewall?view=rules");
  await loseAnswer(tab, /entrypoint/, 1);
  await tab.button("Add rule").click();
  await tab.button("Save rule").click();
  expect(await alertOf(tab)).toContain("did not answer");
  await tab.save("Save rule");
  expect(await rules()).toHaveLength(1);

  await tab.goto(`${edge.url}/_edge/#/rules?view=page-rules`);
  await loseAnswer(tab, /pagerules/, 0);
  await tab.button("Add Page Rule").click();
  await tab.field("URL").fill(" */lost/* ");
  await tab.button("Bypass the cache").click();
  await tab.save("Save Page Rule");
  const added = await call("GET", "/pagerules");
  expect(added).toHaveLength(1);
  await call("DELETE", `/pagerules/${added[0].id}`);
});

it("shows what is stored after a lost answer, or lets it be saved again", async () => {
  await call("PUT", FIREWALL, { rules: [block("a")] });
  const tab = await openTab(edge, "firewall?view=rules");
  await loseAnswer(tab, /rulesets/, 0);
  await tab.field("Enable a").click();
  await tab.locator(".muted strong").waitFor();
  expect(await tab.field("Enable a").isChecked()).toBe(false);

  await tab.getByRole("link", { name: "Settings" }).click();
  await loseAnswer(tab, /browser_cache_ttl/, 1);
  const ttl = tab.getByLabel(/^Browser cache TTL/);
  await ttl.fill("5");
  await tab.button("Save").click();
  expect(await alertOf(tab)).toContain("did not answer");
  await ttl.fill("0");
  await tab.button("Save").click();
  await tab.getByText("It is now “5”").waitFor();
});

it("names a change to a rule's settings, and saves only its own edits over it", async () => {
  const [{ id }] = (await call("PUT", FIREWALL, { rules: [block("a")] })).rules;
  const tab = await openTab(edge, "firewall?view=rules");
  await tab.button("Edit").click();
  const response = { status_code: 410, content_type: "text/plain", content: "Gone" };
  const theirs = { id, enabled: false, action_parameters: { response } };
  await call("PUT", FIREWALL, { rules: [block("a", theirs)] });
  await tab.field("Name").fill("mine");
  await tab.button("Save rule").click();
  expect(await alertOf(tab)).toMatch(/enabled false.*Gone|Gone.*enabled false/);
  await tab.save("Save rule");
  expect(await rules()).toMatchObject([{ ...theirs, description: "mine" }]);
});

it("keeps a draft while a revoked token is replaced", async () => {
  await call("PUT", FIREWALL, { rules: [] });
  const made = await edge.api("POST", "/user/tokens", { name: "brief", scopes: ["*:write"] });
  const tab = await openTab(edge, "firewall?view=rules", made.result.value);
  await tab.button("Add rule").click();
  await tab.field("Name").fill("draft");
  await edge.api("DELETE", `/user/tokens/${made.result.id}`);
  // A check of the draft may be refused first, and the click then finds the button covered.
  await tab.button("Save rule").dispatchEvent("click");
  await tab.getByText("Your token was revoked").waitFor();
  await tab.field("API token").fill(edge.token);
  await tab.button("Sign in").click();
  await tab.save("Save rule");
  expect(await rules()).toMatchObject([{ description: "draft" }]);
});

it("makes one token, which works, when the first answer is lost", async () => {
  const tab = await openTab(edge, "tokens");
  await tab.button("New token").click();
  await tab.field("Name").fill("retried");
  await tab.getByRole("group", { name: "Access" }).getByLabel("Read").first().check();
  await tab.route("**/user/tokens", (route) => route.fetch().then(() => route.abort()), {
    times: 1,
  });
  await tab.button("Create token").click();
  expect(await alertOf(tab)).toContain("did not answer");
  await tab.button("Create token").click();
  const token = String(await tab.getByRole("dialog").locator("pre").textContent());
  const { result } = await edge.api("GET", "/user/tokens", undefined, { token });
  expect(result.filter(({ name }) => name === "retried")).toHaveLength(1);
});

it("shows a Page Rule's conflict, and takes no typing that closing would lose", async () => {
  const { id } = await call("POST", "/pagerules", {
    targets: [{ target: "url", constraint: { operator: "matches", value: "*/a/*" } }],
    actions: [{ id: "cache_level", value: "bypass" }],
  });
  const tab = await openTab(edge, "rules?view=page-rules");
  await tab.button("Edit").click();
  await call("PATCH", `/pagerules/${id}`, { actions: [{ id: "edge_cache_ttl", value: 60 }] });
  await tab.field("URL").fill("*/b/*");
  await tab.button("Save Page Rule").click();
  expect(await alertOf(tab)).toContain("edge_cache_ttl 60");
  await tab.locator("button:focus", { hasText: "Save Page Rule" }).waitFor();

  const release = await holdWrites(tab);
  await tab.field("URL").press("Enter");
  await tab.locator("form[inert]").waitFor();
  await tab.keyboard.type("late");
  await tab.button("Close").click();
  expect(await tab.field("URL").inputValue()).toBe("*/b/*");
  release();
  await tab.getByRole("dialog").waitFor({ state: "detached" });
  expect(await call("GET", `/pagerules/${id}`)).toMatchObject({
    targets: [{ constraint: { value: "*/b/*" } }],
    actions: [{ id: "edge_cache_ttl" }],
  });
});

it("does not replace list items that it has not seen", async () => {
  const lists = `/accounts/${edge.accountId}/rules/lists`;
  const { id } = (await edge.api("POST", lists, { name: "office", kind: "ip" })).result;
  const add = (ip: string) => edge.api("POST", `${lists}/${id}/items`, [{ ip }]);
  const count = async () => (await edge.api("GET", `${lists}/${id}`)).result.num_items;
  await add("192.0.2.1");
  const tab = await openTab(edge, "firewall?view=lists");
  await tab.button("Edit items").click();
  await tab.getByLabel("Replace what is listed").check();
  await tab.field("Items").fill("192.0.2.3");
  await add("192.0.2.2");
  await tab.button("Save items").click();
  expect([await alertOf(tab), await count()]).toEqual([expect.stringContaining("has 2 now"), 2]);
  await tab.save("Save items");
  expect(await count()).toBe(1);
});

it("makes an event's rule once when the first answer is lost", async () => {
  await call("PUT", FIREWALL, { rules: [] });
  await (await fetch(`${edge.url}/search?q=1'+or+1=1--`)).bytes();
  const tab = await openTab(edge, "firewall");
  await tab.button("Details").click();
  await tab.button("Block such requests").click();
  await tab.route(/dry_run=false/, (route) => route.fetch().then(() => route.abort()), {
    times: 1,
  });
  await tab.button("Apply").click();
  expect(await alertOf(tab)).toContain("did not answer");
  await tab.button("Apply").click();
  await tab.getByText("Done.").waitFor();
  expect(await rules()).toHaveLength(1);
});

it("neither overwrites nor deletes a hash list that it has not seen", async () => {
  const tab = await openTab(edge, "hash-lists");
  await tab.getByText("No lists yet").waitFor();
  await call("PUT", "/hash_lists/known", { description: "theirs" });
  await tab.button("New list").click();
  await tab.field("Name").fill("known");
  await tab.button("Create list").click();
  expect(await alertOf(tab)).toContain("known is now “theirs”");
  await tab.reload();

  await tab.button("Edit known").click();
  await tab.field("Description").fill("mine");
  await call("PUT", "/hash_lists/known", { threshold: 100 });
  await tab.button("Save").click();
  expect(await alertOf(tab)).toContain("at threshold 100");
  await tab.save("Save");
  await tab.getByRole("cell", { name: "mine" }).waitFor();

  await edge.api("POST", "Z/hash_lists/known/hashes", "ab".repeat(144));
  await tab.button("Delete known").click();
  await tab.button("Delete list").click();
  expect(await alertOf(tab)).toContain("It has 1 now");
  await tab.getByText("It has 1.").waitFor();
  await tab.save("Delete list");
  expect(await call("GET", "/hash_lists")).toEqual([]);
});

it("gives a narrow token its own pages, and says when it is revoked", async () => {
  const body = { name: "narrow", scopes: ["rules.page:read"] };
  const { id, value } = (await edge.api("POST", "/user/tokens", body)).result;
  const tab = await openTab(edge, "", value);
  await tab.getByRole("heading", { name: "Page Rules" }).waitFor();
  await tab.getByRole("status", { name: "Loading" }).waitFor({ state: "detached" });
  const menu = tab.getByRole("navigation").getByRole("link");
  expect(await menu.allTextContents()).toEqual(["Rules"]);
  expect(await tab.getByRole("main").getByRole("button").count()).toBe(0);
  await tab.goto(`${edge.url}/_edge/#/tokens`);
  await tab.getByText("It needs tokens:read.").waitFor();

  await edge.api("DELETE", `/user/tokens/${id}`);
  await menu.click();
  await tab.getByRole("dialog").getByText("revoked or has expired").waitFor();
});
