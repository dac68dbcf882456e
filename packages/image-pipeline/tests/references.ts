/** Independent decoders: Chromium for what browsers show, libtiff through sharp, libheif and libavif. */

import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { launchBrowser, startOrigin } from "@selvedge/testing";
import sharp, { type Sharp } from "sharp";
import { sniffFormat } from "../src/formats/index.ts";

const DRAW = `(async () => {
  const image = await createImageBitmap(await (await fetch("/image", { cache: "no-store" })).blob());
  const { width, height } = image;
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  context.drawImage(image, 0, 0);
  await fetch("/", { method: "POST", body: new Blob([context.getImageData(0, 0, width, height).data]) });
  return { width, height };
})()`;

export async function startChromium() {
  let [served, drawn]: Uint8Array[] = [];
  const origin = await startOrigin(async (request, response) => {
    if (request.method === "POST") drawn = await buffer(request);
    response.end(request.url === "/image" ? served : "<!doctype html>");
  });
  const browser = await launchBrowser();
  const page = await browser.newPage();
  await page.goto(origin.url);
  return {
    /** The upright first frame, in sRGB. */
    async decode(file: Uint8Array): Promise<Sharp> {
      served = file;
      const size = await page.evaluate<{ width: number; height: number }>(DRAW);
      return sharp(drawn, { raw: { ...size, channels: 4 } });
    },
    close: () => Promise.all([browser.close(), origin.close()]),
  };
}

/** Runs a converter whose last two arguments are its input and its output, a PNG. */
export function convertWith(command: string, file: Uint8Array): Sharp {
  const folder = mkdtempSync(join(tmpdir(), "selvedge-reference-"));
  try {
    writeFileSync(join(folder, "source"), file);
    execFileSync(command, ["source", "out.png"], { cwd: folder, stdio: "pipe" });
    return sharp(readFileSync(join(folder, "out.png")));
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Best first. The later ones read kinds that the first cannot, or apply what it ignores. */
export function referencesFor(
  file: Uint8Array,
  chromium: Awaited<ReturnType<typeof startChromium>>,
) {
  const withSharp = () => sharp(file, { failOn: "none" }).autoOrient();
  switch (sniffFormat(file)?.name) {
    case "HEIC":
      return [() => convertWith("heif-convert", file)];
    case "TIFF":
      return [withSharp];
    case "AVIF":
      return [() => chromium.decode(file), withSharp, () => convertWith("avifdec", file)];
    default:
      return [() => chromium.decode(file), withSharp];
  }
}
