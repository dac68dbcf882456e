import { launchBrowser } from "@selvedge/testing";
import { expect, it, onTestFinished } from "vitest";
import { always, startSite } from "./site.ts";

const SCRIPTED = `<svg xmlns="http://www.w3.org/2000/svg" width="10" height="10">
  <style>rect { fill: rgb(1, 2, 3) }</style>
  <rect width="10" height="10"/>
  <script>document.querySelector("rect").setAttribute("class", "ran")</script>
</svg>`;

it("draws an SVG that is opened on its own, and runs none of its scripts", async () => {
  const [site, browser] = await Promise.all([startSite(), launchBrowser()]);
  onTestFinished(() => Promise.all([browser.close(), site.stop()]).then(() => {}));
  site.route("/logo.svg", always({ "content-type": "image/svg+xml" }, SCRIPTED));
  const page = await browser.newPage();

  await page.goto(`${site.url}/logo.svg`);
  expect(await page.getAttribute("rect", "class")).toBe("ran");

  await page.goto(`${site.url}/_edge/image/width=10/logo.svg`);
  expect(await page.getAttribute("rect", "class")).toBeNull();
  expect(await page.evaluate('getComputedStyle(document.querySelector("rect")).fill')).toBe(
    "rgb(1, 2, 3)",
  );
});
