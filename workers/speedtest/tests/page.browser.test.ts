import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import {
  launchBrowser,
  startOrigin,
  startSelvedge,
  type TestOrigin,
  type TestSelvedge,
} from "@selvedge/testing";
import type { Browser, Page } from "playwright-core";
import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from "vitest";

const POLL = { timeout: 30_000 };
const client = createRequire(import.meta.resolve("@selvedge/speed-test"));

let origin: TestOrigin;
let edge: TestSelvedge;
let browser: Browser;
let page: Page;
let hosts: Set<string>;

beforeAll(async () => {
  const library = await readFile(client.resolve("@cloudflare/speedtest"));
  origin = await startOrigin(({ url }, response) => {
    if (url === "/speedtest.js") {
      return response.writeHead(200, { "content-type": "text/javascript" }).end(library);
    }
    response.writeHead(200, {
      "content-type": "text/html",
      "cache-control": "max-age=0, s-maxage=600",
      ...(url === "/strict" && { "content-security-policy": "script-src 'nonce-abc'" }),
    });
    response.end(`<!doctype html><head><title>Page</title></head>
      <body><button>Work</button><div></div><h1 style="height: 60vh; background: grey">A page</h1>`);
  });
  [edge, browser] = await Promise.all([
    startSelvedge({ origin: origin.url, processes: ["analytics"] }),
    launchBrowser(),
  ]);
});
afterAll(() => Promise.all([browser.close(), edge.stop(), origin.close()]));

beforeEach(async () => {
  page = await browser.newPage();
  hosts = new Set();
  page.on("request", (request) => hosts.add(new URL(request.url()).hostname));
});
afterEach(async () => {
  await page.close();
  expect([...hosts]).toEqual(["127.0.0.1"]);
});

const set = (id: string, value: unknown) => edge.api("PATCH", `Z/settings/${id}`, { value });
const press = (name: string) => page.getByRole("button", { name, exact: true }).click();

async function saved(button: string): Promise<string> {
  const [download] = await Promise.all([page.waitForEvent("download"), press(button)]);
  return readFile(await download.path(), "utf8");
}

async function openDashboard(route: string): Promise<void> {
  await page.goto(`${edge.url}/_edge/#/${route}`);
  await page.getByLabel("API token").fill(edge.token);
  await press("Sign in");
}

test.each(["same", "another"])("the unmodified library runs from %s origin", async (where) => {
  await page.goto(where === "same" ? edge.url : origin.url);
  const outcome = await page.evaluate(`(async () => {
    const { default: SpeedTest } = await import("/speedtest.js");
    const engine = new SpeedTest({
      measurementTargets: ["${edge.url}"],
      logAimApiUrl: null,
      measurements: [
        { type: "latency", numPackets: 3 },
        { type: "download", bytes: 1e6, count: 2 },
        { type: "upload", bytes: 1e6, count: 2 },
      ],
    });
    const results = await new Promise((onFinish, onError) => Object.assign(engine, { onFinish, onError }));
    const transfers = [...results.getDownloadBandwidthPoints(), ...results.getUploadBandwidthPoints()];
    return {
      pings: results.getUnloadedLatencyPoints().length,
      timed: transfers.filter(({ bps, serverTime }) => bps > 0 && serverTime > 0).length,
    };
  })()`);
  expect(outcome).toEqual({ pings: 3, timed: 4 });
});

test("the page stops, restarts, exports its samples and reaches the dashboard", async () => {
  await set("speed_test_budget", 100);
  await page.goto(`${edge.url}/_edge/speed`);

  const held = Promise.withResolvers<unknown>();
  await page.route("**/__down?bytes=400000", held.resolve);
  await press("Start");
  await held.promise;
  await press("Stop");
  await page.getByText("Stopped.").waitFor();
  await page.unrouteAll({ behavior: "ignoreErrors" });

  await press("Restart");
  await page.getByText("Finished.").waitFor();
  await page.getByRole("img", { name: "Box plots: Uploads by size" }).waitFor();
  expect(await page.getByText("Packet loss", { exact: true }).count()).toBe(0);

  const { summary, latency, download, upload } = JSON.parse(await saved("JSON"));
  const steps = latency.idle
    .slice(1)
    .map((ms: number, index: number) => Math.abs(ms - latency.idle[index]));
  expect(summary.jitterMs).toBeCloseTo(
    steps.reduce((a: number, b: number) => a + b) / steps.length,
  );
  const samples = [download, upload, ...Object.values(latency)].flat().length;
  expect((await saved("CSV")).trim().split("\r\n")).toHaveLength(1 + samples);

  const stored = async () => (await edge.api("GET", "Z/analytics/speed?metrics=tests")).result.rows;
  await expect.poll(stored, POLL).toEqual([{ tests: 1 }]);
  await openDashboard("speed");
  await page.getByRole("table", { name: "Latest tests" }).getByText("Chrome").waitFor();
});

test("the page says why a test cannot run", async () => {
  await set("speed_test", "off");
  await page.goto(`${edge.url}/_edge/speed`);
  await press("Start");
  expect(await page.getByRole("alert").textContent()).toContain("turned the speed test off");
});

test.each([
  ["speed_test", "off", "turned the speed test off"],
  ["speed_test_budget", 1, "used its data budget"],
])("the page says why a test broke off, when %s becomes %s", async (id, value, reason) => {
  await set("speed_test", "on");
  await set("speed_test_budget", 200);
  await page.goto(`${edge.url}/_edge/speed`);
  await page.route("**/__down?bytes=1500000", async (route) => {
    await set(id, value);
    // Without this the library would wait a minute before it gives up.
    await route.fulfill({ response: await route.fetch(), headers: { "retry-after": "0" } });
  });
  await press("Start");
  expect(await page.getByRole("alert").textContent()).toContain(reason);
});

test("visits under a strict policy show up in the dashboard, by cache status", async () => {
  await set("web_vitals", "on");
  const views = async () => {
    const query = "filter=path=/strict&by=cacheStatus&metrics=ttfbCount,fcpCount&sort=cacheStatus";
    return (await edge.api("GET", `Z/analytics/vitals?${query}`)).result.rows;
  };
  const expected = [];
  for (const cacheStatus of ["miss", "hit"]) {
    await page.goto(`${edge.url}/strict`);
    await page.waitForFunction(
      () => performance.getEntriesByName("first-contentful-paint").length > 0,
    );
    // The library takes its measurements in tasks of its own, which an idle period follows.
    await page.evaluate(
      "new Promise((idle) => requestIdleCallback(() => requestIdleCallback(idle)))",
    );
    await page.goto(origin.url);
    expected.unshift({ cacheStatus, ttfbCount: 1, fcpCount: 1 });
    await expect.poll(views, POLL).toEqual(expected);
  }
  expect(await page.context().cookies()).toEqual([]);

  await openDashboard("vitals?vital=fcp");
  await page.getByText("on a cache miss than on a hit (views: 1 and 1)").waitFor();
  await page
    .getByRole("table", { name: "By cache status" })
    .getByRole("button", { name: "miss" })
    .click();
  await page.getByRole("table", { name: "By path" }).getByText("/strict").waitFor();
});

/** Headless pages are always visible, so the state is set by hand. */
const setVisibility = (state: string) =>
  page.evaluate((value) => {
    Object.defineProperty(document, "visibilityState", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange", { bubbles: true }));
  }, state);

/** Resolves once the browser has recorded an entry of this type whose `field` is large enough. */
const recorded = (type: string, field: string, atLeast: number) =>
  page.evaluate(`new Promise((seen) => new PerformanceObserver((list) => {
    if (list.getEntries().some((entry) => entry.${field} >= ${atLeast})) seen();
  }).observe({ type: "${type}", buffered: true }))`);

async function visitTwice(path: string): Promise<void> {
  await set("web_vitals", "on");
  await page.goto(edge.url + path);
  await recorded("paint", "startTime", 0);
  await press("Work");
  await recorded("first-input", "duration", 0);
  await setVisibility("hidden");

  await setVisibility("visible");
  // A shift within 500 ms of an input is the visitor's own, and does not count.
  await page.waitForTimeout(600);
  await page.evaluate('document.querySelector("div").style.height = "30vh"');
  await recorded("layout-shift", "value", 0.05);
  await page.evaluate(`document.querySelector("button").onclick = () => {
    for (const end = Date.now() + 2000; Date.now() < end; );
  }`);
  await press("Work");
  await recorded("event", "duration", 2000);
  await setVisibility("hidden");
  await page.goto(origin.url);
}

const vitalsOf = (path: string) => async () => {
  const metrics = "ttfbCount,clsCount,inpCount,clsP50,inpP50";
  return (await edge.api("GET", `Z/analytics/vitals?filter=path=${path}&metrics=${metrics}`)).result
    .rows[0];
};

test("INP and CLS count once, and include what follows a return to the tab", async () => {
  await visitTwice("/return");
  await expect.poll(vitalsOf("/return"), POLL).toEqual({
    ttfbCount: 1,
    clsCount: 1,
    inpCount: 1,
    clsP50: expect.toSatisfy((shift) => shift > 0.05),
    inpP50: expect.toSatisfy((ms) => ms > 1900),
  });
});

test("a browser with no fetchLater reports them at the first hide", async () => {
  await page.addInitScript("delete window.fetchLater");
  await visitTwice("/older");
  await expect
    .poll(vitalsOf("/older"), POLL)
    .toMatchObject({ ttfbCount: 1, clsCount: 1, inpCount: 1, clsP50: 0 });
});
