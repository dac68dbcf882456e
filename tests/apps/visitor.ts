import { readFile } from "node:fs/promises";
import type { Browser, Page } from "playwright-core";
import sharp from "sharp";
import { expect, vi } from "vitest";
import { run, type Site } from "./servers.ts";

/** A browser profile of its own. `faults` collects what a visitor should never meet. */
export async function newVisitor(browser: Browser, faults: string[]): Promise<Page> {
  const page = await (await browser.newContext()).newPage();
  page.setDefaultTimeout(90_000);
  page.on("pageerror", (error) => faults.push(`${page.url()}: ${error.message}`));
  page.on("response", (response) => {
    if (response.status() >= 500) faults.push(`${response.status()} from ${response.url()}`);
  });
  page.on("request", (request) => {
    if (/^https?:\/\/(?!127\.0\.0\.1|localhost)/.test(request.url())) faults.push(request.url());
  });
  return page;
}

/** A GET outside any browser, with a page's `Accept`. */
export async function get(url: string, headers: Record<string, string> = {}) {
  const init = { headers: { accept: "text/html,image/webp,*/*", ...headers } };
  const response = await fetch(url, { ...init, redirect: "manual" });
  const bytes = Buffer.from(await response.arrayBuffer());
  const { status } = response;
  const fields = Object.fromEntries(response.headers);
  return { ...fields, status, cache: fields["cf-cache-status"], bytes, text: bytes.toString() };
}

/** Asks until the cache answers: another gateway process may be asked before a copy is on disk. */
export async function getCached(url: string, headers?: Record<string, string>) {
  return vi.waitFor(
    async () => {
      const reply = await get(url, headers);
      expect(reply.cache, url).toBe("HIT");
      return reply;
    },
    { timeout: 20_000 },
  );
}

/** A JPEG of 1200 by 800, as Playwright takes an upload. */
export async function photograph(name: string) {
  const noise = { type: "gaussian", mean: 128, sigma: 60 } as const;
  const create = { width: 60, height: 40, channels: 3, background: "grey", noise } as const;
  const small = await sharp({ create }).png().toBuffer();
  const buffer = await sharp(small).resize(1200).jpeg({ quality: 95 }).toBuffer();
  return { name, mimeType: "image/jpeg", buffer };
}

/** The code in one language under a heading of a page in `docs/`. */
export async function documented(page: string, heading: string, language: string) {
  const text = await readFile(new URL(`../../docs/${page}`, import.meta.url), "utf8");
  const section = text.split(/^## /m).find((each) => each.startsWith(`${heading}\n`)) ?? "";
  const blocks = [...section.matchAll(new RegExp(`^\`{3}${language}\n(.*?)^\`{3}`, "gms"))];
  if (blocks.length === 0) throw new Error(`${page} has no ${language} under "${heading}"`);
  return blocks.map(([, code]) => code).join("\n");
}

/** Runs the commands under a heading, as their reader would, and gives what they print. */
export async function follow(site: Site, page: string, heading: string): Promise<string> {
  const preamble = await documented("tutorial.md", "Talk to the API", "sh");
  const script = preamble + (await documented(page, heading, "sh"));
  const env = { PATH: process.env.PATH, SELVEDGE_URL: site.url, SELVEDGE_TOKEN: site.token };
  return (await run("bash", ["-euo", "pipefail", "-c", script], { env })).stdout;
}
