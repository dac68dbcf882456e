import type { Browser, Page } from "playwright-core";
import sharp from "sharp";

/** Lighthouse's phone: a slow 4G link, and a quarter of this machine's speed. */
const PHONE = {
  viewport: { width: 412, height: 823 },
  deviceScaleFactor: 1.75,
  isMobile: true,
  userAgent: "Mozilla/5.0 (Linux; Android 14) Chrome/140.0.0.0 Mobile Safari/537.36",
};
const LINK = {
  offline: false,
  latency: 150,
  downloadThroughput: 200_000,
  uploadThroughput: 94_000,
};
const CPU_SLOWDOWN = 4;
const PATIENCE_MS = 180_000;

const OBSERVE = `window.vitals = { lcp: 0, fcp: 0, cls: 0 };
  const watch = (type, take) => new PerformanceObserver((list) => list.getEntries().forEach(take))
    .observe({ type, buffered: true });
  watch("largest-contentful-paint", (entry) => (vitals.lcp = entry.startTime));
  watch("paint", (entry) => (vitals.fcp = entry.startTime));
  watch("layout-shift", (entry) => (vitals.cls += entry.value));`;

const SETTLED = "new Promise((done) => requestAnimationFrame(() => setTimeout(done, 500)))";
const LOAD_ALL_IMAGES = `Promise.all([...document.images].map((image) => {
  image.loading = "eager";
  return image.decode();
}))`;
const IMAGE_BYTES = `performance.getEntriesByType("resource")
  .filter(({ name }) => name.includes("/uploads/"))
  .reduce((sum, { encodedBodySize }) => sum + encodedBodySize, 0)`;

export interface Visit {
  lcp: number;
  fcp: number;
  cls: number;
  /** With the lazy ones loaded too. */
  imageBytes: number;
  errors: number;
  screenshot: Buffer;
}

/** A first visit, with an empty browser cache. `use` then checks that the page works. */
export async function visit(
  browser: Browser,
  url: string,
  { isThrottled = true, use }: { isThrottled?: boolean; use?(page: Page): Promise<void> },
): Promise<Visit> {
  const page = await browser.newPage(PHONE);
  page.setDefaultTimeout(PATIENCE_MS);
  let errors = 0;
  page.on("pageerror", () => errors++);
  page.on("console", (message) => (errors += Number(message.type() === "error")));
  await page.addInitScript(OBSERVE);
  const session = await page.context().newCDPSession(page);
  if (isThrottled) {
    await session.send("Network.enable");
    await session.send("Network.emulateNetworkConditions", LINK);
    await session.send("Emulation.setCPUThrottlingRate", { rate: CPU_SLOWDOWN });
  }
  await page.goto(url, { waitUntil: "networkidle" });
  await page.evaluate(SETTLED);
  const vitals = await page.evaluate<Pick<Visit, "lcp" | "fcp" | "cls">>("vitals");

  await session.send("Emulation.setCPUThrottlingRate", { rate: 1 });
  await page.evaluate(LOAD_ALL_IMAGES);
  const imageBytes = await page.evaluate<number>(IMAGE_BYTES);
  const screenshot = await page.screenshot({ fullPage: true, scale: "css" });
  await use?.(page);
  // Leaving sends the beacon's report, from which the gateway learns the largest image.
  await page.goto(new URL("/robots.txt", url).href);
  await page.close();
  return { ...vitals, imageBytes, errors, screenshot };
}

/** The mean difference of two screenshots' pixels, in percent. Another size is all different. */
export async function difference(first: Buffer, second: Buffer): Promise<number> {
  const [a, b] = [await sharp(first).raw().toBuffer(), await sharp(second).raw().toBuffer()];
  if (a.length !== b.length) return 100;
  const total = a.reduce((sum, value, index) => sum + Math.abs(value - (b[index] ?? 0)), 0);
  return (100 * total) / (255 * a.length);
}
