import { startDemoSite } from "@selvedge/demo";
import { startSelvedge } from "@selvedge/testing";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openTab } from "./tabs.ts";

let demo;
let edge;
let page;

beforeAll(async () => {
  demo = await startDemoSite();
  edge = await startSelvedge({ origin: demo.url, processes: ["analytics", "images"] });
});
afterAll(() => Promise.all([edge.stop(), demo.close()]));

const row = (table, hasText) =>
  page.getByRole("table", { name: table }).getByRole("row").filter({ hasText });
const setting = (id) =>
  expect.poll(async () => (await edge.api("GET", `Z/settings/${id}`)).result.value);
const report = (fields) =>
  fetch(`${edge.url}/_edge/vitals`, {
    method: "POST",
    body: JSON.stringify({ version: 1, ...fields }),
  });

test("a slow path leads to its analysis, a setting and an experiment", async () => {
  page = await openTab(edge, "vitals");
  page.setDefaultTimeout(90_000);
  // The gateway is sure to know a setting only once the API has answered.
  await Promise.all([
    page.waitForResponse((each) => each.request().method() === "PATCH"),
    page.button("Turn it on").click(),
  ]);
  await setting("web_vitals").toBe("on");
  const phases = { lcpTtfb: 200, lcpLoadDelay: 300, lcpLoadTime: 5400, lcpRenderDelay: 100 };
  await report({ path: "/", lcp: 6000, ...phases, lcpElement: "main>img.hero" });
  await report({ path: "/basket", lcp: 900, inp: 700, inpTarget: "button#<b>pay</b>" });
  await row("Slowest paths", "main>img.hero").getByText("Try responsive_images").waitFor();
  await page
    .getByRole("region", { name: "Slowest paths" })
    .getByRole("radio", { name: "INP" })
    .check();
  await row("Slowest paths", "/basket").getByText("button#<b>pay</b>").waitFor();
  await page
    .getByRole("region", { name: "Slowest paths" })
    .getByRole("radio", { name: "LCP" })
    .check();

  await page.getByRole("link", { name: "/", exact: true }).click();
  await page.button("Analyse").click();
  await row("Resources", "document").getByText("Blocks").first().waitFor();
  await row("Settings", "responsive_images").getByRole("button", { name: "Turn on" }).click();
  await setting("responsive_images").toBe("on");

  await page.getByLabel("Rewrite").selectOption("rocket_loader");
  await page.button("Start").click();
  await setting("speed_experiment").toEqual({ rewrite: "rocket_loader", percent: 50 });
  for (let view = 0; view < 30; view++) {
    await report({ path: "/", experiment: "rocket_loader:on", fcp: 900 + 20 * view });
    await report({ path: "/", experiment: "rocket_loader:off", fcp: 1900 + 20 * view });
  }
  await row("Results", "First Contentful Paint").getByText("better").waitFor();
  await page.button("End it").click();
  await setting("speed_experiment").toBeNull();

  await page.getByRole("link", { name: "Web Vitals" }).click();
  await page.button("Turn the beacon off").click();
  await setting("web_vitals").toBe("off");
});
