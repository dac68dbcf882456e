import { join } from "node:path";
import axe from "axe-core";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { startBusySite } from "./busy-site.ts";
import { newTab, signIn } from "./tabs.ts";
import { tour, watchLoading } from "./tour.ts";

const SCREENS = [
  { colorScheme: "dark", width: 390 },
  { colorScheme: "light", width: 1280 },
];

let site;
let tab;
let loaded;
let faults;

beforeAll(async () => {
  site = await startBusySite();
});
afterAll(() => site.stop());
beforeEach(async () => {
  tab = await newTab(site.edge, { reducedMotion: "reduce" });
  loaded = watchLoading(tab);
  faults = [];
});

/** Runs in the page. Finds what is wider than its box, be it hidden, scrolled or spilling out. */
function findCutOff() {
  return [...document.querySelectorAll("*")]
    .filter((each) => each.clientWidth > 0 && each.scrollWidth > each.clientWidth + 3)
    .filter((each) => !each.matches("input, textarea, select, svg, svg *"))
    .map((each) => each.cloneNode().outerHTML);
}

/** Checks what the tab shows, in both themes and at both widths. `SCREENSHOTS=folder` keeps pictures. */
async function check(name) {
  if (!(await tab.evaluate("'axe' in window"))) await tab.evaluate(axe.source);
  for (const { colorScheme, width } of SCREENS) {
    await tab.emulateMedia({ colorScheme });
    await tab.setViewportSize({ width, height: 900 });
    await tab.evaluate("new Promise((done) => requestAnimationFrame(() => setTimeout(done)))");
    // Charts and tables take a few frames to follow a new width.
    const cutOff = () => tab.evaluate(findCutOff);
    await expect
      .poll(cutOff, { timeout: 3000 })
      .toEqual([])
      .catch(async () => {
        faults.push(`${name} is cut off at ${width}: ${(await cutOff()).at(-1)}`);
      });
    const { violations } = await tab.evaluate(
      "axe.run({ resultTypes: ['violations'] }).then(({ violations }) => ({ violations }))",
    );
    for (const { id, nodes } of violations) {
      faults.push(`${name} fails ${id} in ${colorScheme}: ${nodes[0].html.slice(0, 100)}`);
    }
    if (!process.env.SCREENSHOTS) continue;
    const path = join(process.env.SCREENSHOTS, `${name.replace(/\W+/g, "-")}-${width}.png`);
    await tab.screenshot({ path, fullPage: (await tab.getByRole("dialog").count()) === 0 });
  }
}

test("every page, view and dialog fits and passes axe", { timeout: 600_000 }, async () => {
  await signIn(tab, site.edge);
  await tab.button("Sign out").waitFor();
  const seen = [];
  for await (const name of tour(tab, loaded)) {
    seen.push(name);
    await check(name);
  }
  expect(faults).toEqual([]);
  expect(seen).toEqual(
    expect.arrayContaining(["agents/View", "firewall/Activity/Details", "rules/Trace"]),
  );
});

test("so do results, proposals and errors", async () => {
  await signIn(tab, site.edge, "page-speed", "wrong");
  await tab.getByRole("alert").waitFor();
  await check("sign-in");

  await signIn(tab, site.edge, "page-speed");
  await tab.button("Analyse").click();
  await tab.card("Resources").waitFor();
  await check("analysis");

  await tab.getByRole("link", { name: "Firewall" }).click();
  await tab.button("Details").first().click();
  await tab.button("Block such requests").click();
  await tab.getByText("All fields").click();
  await loaded();
  await check("proposal");
  await tab.save("Close");

  await tab.getByRole("radio", { name: "Rules" }).click();
  await tab.button("Add rate limit").click();
  await tab
    .field("Expression")
    .fill('http.request.method eq "POST" and ip.src ne ::1 and uri.path');
  await tab.field("Client IP").fill("nowhere");
  await tab.button("Save rate limit").click();
  await tab.getByRole("alert").nth(1).waitFor();
  await loaded();
  await check("errors");
  await tab.save("Close");

  await tab.goto(`${site.edge.url}/_edge/#/images?quality=101`);
  await loaded();
  await check("image-option");
  await tab.route("**/client/v4/user/tokens?*", (route) => route.fulfill({ status: 401 }));
  await tab.getByRole("link", { name: "Tokens" }).click();
  await tab.field("API token").waitFor();
  await check("sign-in-again");
  expect(faults).toEqual([]);
});

test("so do the consent, speed test and challenge pages", async () => {
  await tab.goto(site.consentUrl);
  await check("consent-sign-in");
  await tab.field("Admin token").fill(site.edge.token);
  await tab.button("Sign in").click();
  await tab.button("Allow").waitFor();
  await check("consent");

  await tab.goto(`${site.edge.url}/_edge/speed`);
  await check("speed-test");
  await tab.button("Start").click();
  await tab.getByText("Finished.").waitFor();
  await check("speed-test-results");

  await tab.goto(`${site.edge.url}/challenged`);
  await tab.button("Continue").waitFor();
  await check("challenge");
  expect(faults).toEqual([]);

  await tab.evaluate(() => {
    document.querySelector("h1").style.cssText = "overflow: hidden; white-space: nowrap";
    document.querySelector("h1").append(" and more");
    document.querySelector("main").append(document.createElement("input"));
  });
  await check("spoiled");
  expect(faults).toEqual([
    expect.stringContaining("spoiled is cut off at 390: <h1"),
    expect.stringContaining("spoiled fails label in dark"),
    expect.stringContaining("spoiled fails label in light"),
  ]);
});
