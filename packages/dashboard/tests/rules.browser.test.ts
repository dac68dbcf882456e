import { startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, beforeEach, expect, it } from "vitest";
import { openTab } from "./tabs.ts";

let edge;
let page;

beforeAll(async () => {
  edge = await startSelvedge({ processes: [] });
});
afterAll(() => edge.stop());
beforeEach(async () => {
  page = await openTab(edge, "rules");
});

const visit = (path: string) => fetch(edge.url + path, { method: "HEAD", redirect: "manual" });

it("makes a redirect from a template, tries it before saving, and is kept from a loop", async () => {
  await page.button("Redirect a page that has moved").click();
  await page.field("Request URL").fill(`${edge.url}/old-page?a=1`);
  await page.getByText("/new-page?a=1").waitFor();
  await page.getByText("Differs from now").waitFor();
  await page.field("Target").fill("/old-page");
  await page.button("Save redirect").click();
  await page.getByText("would redirect in a loop").waitFor();
  await page.field("Target").fill("/plans");
  await page.save("Save redirect");
  expect((await visit("/old-page")).headers.get("location")).toBe("/plans");
});

it("edits the headers of a template", async () => {
  await page.button("Security headers").click();
  await page.getByLabel("Value").nth(1).fill("DENY");
  await page.save("Save response header rule");
  expect((await visit("/")).headers.get("x-frame-options")).toBe("DENY");
});

it("adds a Page Rule, and finds it in the trace", async () => {
  await page.getByRole("radio", { name: "Page Rules" }).click();
  await page.button("Add Page Rule").click();
  await page.field("URL").fill("*/blog/*");
  await page.button("Cache everything").click();
  await page.save("Save Page Rule");
  await page.getByText("edge_cache_ttl 3600").waitFor();

  await page.getByRole("radio", { name: "Trace" }).click();
  await page.field("Request URL").fill(`${edge.url}/blog/a`);
  await page.getByText("Page Rule */blog/*").waitFor();
  await page.getByText("3600", { exact: true }).waitFor();
});
