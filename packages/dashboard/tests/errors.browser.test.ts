import { startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { newTab, openTab, signIn, type Tab } from "./tabs.ts";

let edge;

beforeAll(async () => {
  edge = await startSelvedge({ processes: ["analytics", "matcher"] });
  const lists = `/accounts/${edge.accountId}/rules/lists`;
  await edge.api("POST", lists, { name: "office", kind: "ip" });
  await edge.api("PUT", "Z/hash_lists/known", {});
});
afterAll(() => edge.stop());

/** The error that is tied to a field, or null if it is not marked as invalid. */
const errorOf = (field) =>
  field.evaluate((control) =>
    control.ariaInvalid === "true" ? control.ariaDescribedByElements[0].textContent : null,
  );
const hasFocus = (field) => field.evaluate((control) => control === document.activeElement);
const alerts = (tab: Tab) => tab.getByRole("alert").allTextContents();

/** By view and then by the button that opens a form: a field, what is typed in it, and the answer. */
const MISTAKES = {
  rules: {
    "Add redirect": [
      ["Target", "new page", /^Expected/],
      ["Name", "n".repeat(1025), /^Name must have at most 1024 characters\.$/],
      ["Expression", "http.host eq", /^Line 1, column 13: /],
      ["Expression", "", /fill/],
    ],
    "Serve a single-page app at all its paths": [["Path", "app", /^Expected a path such as/]],
    "Add request header rule": [
      ["Header", "Content-Length", /^"Content-Length" is managed by the proxy\.$/],
      ["Value", "nothing", /^Line 1, column 1: unknown/],
    ],
    "Security headers": [["Header", "X-Frame-Options", /only once/]],
    "Add origin rule": [["Origin", "nowhere", /^selvedge\.toml has no \[origins\.nowhere]/]],
    "Add cache rule": [["Edge TTL (s)", "99999999999", /^Edge TTL \(s\) must be at most \d+\.$/]],
    "Add configuration rule": [["Expression", "ip.src eq 7", /^Line 1/]],
    "Add custom page": [["Status", "200", /^Status must be at least 400\.$/]],
  },
  "rules?view=page-rules": {
    "Add Page Rule": [
      ["Actions", "edge_cache_ttl long", /^“edge_cache_ttl” must be a number\.$/],
      ["Actions", "cache_key_fields {user", /neither a number nor valid JSON/],
      ["Actions", "cache_level most", /^“cache_level” must be one of "bypass", /],
      ["URL", "/blog/*", /^Begin with a host/],
    ],
  },
  "firewall?view=rules": {
    "Add rule": [["Expression", "ip.src in $none", /^Line 1, column 11: /]],
    "Add rate limit": [
      ["Period (s)", "100000", /^Period \(s\) must be at most 86400\.$/],
      ["Period (s)", "", /^Period \(s\) needs a value\.$/],
      ["Count by", "ip.src\nnothing", /^“nothing”: Line 1, column 1: unknown/],
    ],
  },
  "firewall?view=lists": {
    "Add list": [
      ["Name", "office", /^A list is named office already\.$/],
      ["Name", "My list", /a-z/],
    ],
    "Edit items": [["Items", "::1\nnowhere", /^Line 2: "nowhere" is not an IP address/]],
  },
  "hash-lists": {
    "New list": [
      ["Name", "known", /^There is already a list named known\.$/],
      ["Name", "my list", /^Expected 1 to 64 letters/],
    ],
    "Edit known": [["Description", "d".repeat(501), /^Description must have at most 500/]],
  },
  cache: {
    Purge: [
      ["URLs or paths", "cloth/", /is no path or URL/],
      ["URLs or paths", "/a.css, b.css", /Put each on its own line/],
    ],
  },
};

test.each(Object.entries(MISTAKES))("%s puts each error beside its field", async (view, forms) => {
  const tab = await openTab(edge, view);
  for (const [opener, mistakes] of Object.entries(forms)) {
    for (const [label, text, answer] of mistakes) {
      await tab.button(opener).click();
      if (opener === "Add Page Rule") {
        await tab.field("URL").fill("*/blog/*");
        await tab.button("Bypass the cache").click();
      }
      const dialog = tab.getByRole("dialog");
      const field = dialog.getByLabel(label, { exact: true }).last();
      await field.fill(text);
      await dialog.locator("[type=submit]").first().click();
      await expect.poll(() => hasFocus(field), { message: `${opener}: ${label}` }).toBe(true);
      expect.soft(await alerts(tab)).toEqual([expect.stringMatching(answer)]);
      expect.soft(await errorOf(field)).toMatch(answer);
      await tab.save("Close");
    }
  }
});

test("each error stays until its own field is edited", async () => {
  const tab = await openTab(edge, "firewall?view=rules");
  await tab.button("Add rate limit").click();
  const [period, timeout] = [tab.field("Period (s)"), tab.field("Then act for (s)")];
  await period.fill("100000");
  await timeout.fill("100000");
  await tab.button("Save rate limit").click();
  await expect.poll(() => hasFocus(period)).toBe(true);
  await tab.keyboard.press("Backspace");
  await expect.poll(() => errorOf(period)).toBeNull();
  expect(await errorOf(timeout)).toContain("at most 86400");
});

test("an error of no one field shows once, in the form's notice", async () => {
  const tab = await openTab(edge, "rules");
  await tab.button("Redirect a page that has moved").click();
  await tab.field("Target").fill("/old-page");
  await tab.button("Save redirect").click();
  await expect.poll(() => alerts(tab)).toEqual([expect.stringContaining("redirect in a loop")]);
  expect(await tab.locator("[aria-invalid]").count()).toBe(0);
  await tab.save("Close");

  await tab.button("Add request header rule").click();
  await tab.button("Delete this header").click();
  await tab.button("Save request header rule").click();
  await expect.poll(() => alerts(tab)).toEqual(["Headers: Name a header."]);
});

test.each([
  ["rules?view=trace", "", "Request URL", "page", /^Expected a URL such as/],
  ["rules?view=trace", "", "If the origin answers", "42", /must be at least 200\.$/],
  ["firewall?view=rules", "Add rule", "Client IP", "nowhere", /^Not an IP address\.$/],
  ["firewall?view=rules", "Add rule", "Headers", "Name: 日本", /must be ASCII/],
  ["images", "", "Quality", "101", /^Option quality must be a number from 1 to 100/],
  ["images", "", "More options", "flip=h, dpr=lots", /^Option dpr must be a number/],
])("%s checks a sample as it is typed", async (view, opener, label, text, answer) => {
  const tab = await openTab(edge, view);
  if (opener) await tab.button(opener).click();
  await tab.field(label).fill(text);
  await expect.poll(() => errorOf(tab.field(label))).toMatch(answer);
  expect(await alerts(tab)).toHaveLength(1);
});

test("so do sign-in, settings and a new token", async () => {
  const tab = await newTab(edge);
  await signIn(tab, edge, "settings", "wrong");
  await expect.poll(() => errorOf(tab.field("API token"))).toContain("not accepted");
  await signIn(tab, edge, "settings");

  const ignored = tab.field("Ignored query parameters");
  await ignored.fill("gclid\n\na b");
  await tab.button("Save").click();
  await expect.poll(() => errorOf(ignored)).toMatch(/^“a b”: Expected one parameter name/);
  expect(await hasFocus(ignored)).toBe(true);

  await tab.getByRole("link", { name: "Tokens" }).click();
  await tab.button("New token").click();
  await tab.field("Name").fill("none");
  await tab.button("Create token").click();
  const access = tab.getByRole("group", { name: "Access" });
  await expect.poll(() => errorOf(access)).toContain("at least one area");
  await access.getByLabel("Read").first().check();
  await expect.poll(() => alerts(tab)).toEqual([]);
});
