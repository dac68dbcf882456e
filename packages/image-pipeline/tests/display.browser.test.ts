import type { TransformedImage } from "@selvedge/image-url";
import { launchBrowser, startOrigin } from "@selvedge/testing";
import { afterAll, expect, it } from "vitest";
import { CLEAR, DELAYS, movingSquare, scene } from "./fixtures.ts";
import { pixelsOf, psnr, run } from "./harness.ts";

let served: TransformedImage | undefined;
const origin = await startOrigin((request, response) => {
  if (request.url === "/") response.writeHead(200, { "content-type": "text/html" }).end();
  else
    response
      .writeHead(200, { "content-type": served?.contentType, "cache-control": "no-store" })
      .end(served?.bytes);
});
const browser = await launchBrowser();
const page = await browser.newPage();
afterAll(() => Promise.all([browser.close(), origin.close()]));

const photo = await scene(240, 160, true)
  .withExif({ IFD0: { Copyright: "Example" } })
  .png()
  .toBuffer();

it.each([
  "f=jpeg,background=white",
  "f=baseline-jpeg,background=white",
  "f=jpeg,background=white,saturation=0",
  "f=webp",
  "f=webp,q=100",
  "f=avif",
  "f=avif,q=95",
  "f=png",
  "f=png,q=80",
  "f=gif,background=white",
])("Chromium displays %s", async (options) => {
  served = run(photo, options);
  await page.goto(origin.url);
  await page.setContent('<body style="background: rgb(128 128 128)"><img src="/image">');
  const shown = await pixelsOf(await page.locator("img").screenshot());
  expect(psnr(shown, await pixelsOf(run(photo, `${options},f=png,q=100`).bytes))).toBeGreaterThan(
    29,
  );
});

it.each(["avif", "webp"])(
  "Chromium displays 24 megapixels of %s, with no seam between tiles",
  async (format) => {
    const options = "w=6000,h=4000,fit=squeeze,background=white";
    served = run(photo, `${options},f=${format}`);
    await page.goto(origin.url);
    // The middle of the picture, where four of an AVIF's tiles meet.
    await page.setContent(
      '<img src="/image" style="width: 200px; height: 200px; object-fit: none">',
    );
    const shown = await pixelsOf(await page.locator("img").screenshot());
    const middle =
      "trim=(left=116,top=76,width=8,height=8),w=200,fit=contain,background=white,f=png";
    expect(psnr(shown, await pixelsOf(run(photo, middle).bytes))).toBeGreaterThan(38);
  },
);

it.each(["gif", "webp"])(
  "Chromium plays an animated %s with its delays and loop count",
  async (format) => {
    served = run(await movingSquare("gif", CLEAR), `w=24,f=${format}`);
    await page.goto(origin.url);
    const played = await page.evaluate(`(async () => {
    const decoder = new ImageDecoder({ data: await (await fetch("/image")).arrayBuffer(), type: "image/${format}" });
    await decoder.tracks.ready;
    const { frameCount, repetitionCount } = decoder.tracks.selectedTrack;
    const delays = [];
    for (let frameIndex = 0; frameIndex < frameCount; frameIndex++) {
      delays.push((await decoder.decode({ frameIndex })).image.duration / 1000);
    }
    return { delays, plays: repetitionCount + 1 };
  })()`);
    expect(played).toEqual({ delays: DELAYS, plays: 4 });
  },
);
