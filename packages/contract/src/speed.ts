import { z } from "zod";
import { defineSetting } from "./documents.ts";
import type { HttpService } from "./service.ts";

export interface SpeedtestService extends HttpService {
  /** Stores the Web Vitals reports that this isolate still holds. For a clean stop. */
  flush(): Promise<void>;
}

const onOff = z.enum(["on", "off"]);

export const speedTest = defineSetting({
  id: "speed_test",
  area: "speed",
  title: "speed test",
  description: "Whether anyone may measure their connection at /_edge/speed, /__down and /__up.",
  schema: onOff,
  initial: "on",
});

export const speedTestBudget = defineSetting({
  id: "speed_test_budget",
  area: "speed",
  title: "speed test budget",
  description:
    "Megabytes that one client address may move through the speed test in an hour. A full test on a fast link takes 1,300. 0 removes the limit.",
  schema: z.int().min(0).max(100_000_000),
  initial: 20_000,
});

export const webVitals = defineSetting({
  id: "web_vitals",
  area: "speed",
  title: "Web Vitals beacon",
  description:
    "Adds a small script to the site's pages that reports LCP, INP, CLS, FCP and TTFB to the vitals analytics. It sets no cookie.",
  schema: onOff,
  initial: "off",
});

export const pageRewriteSchema = z.enum(["responsive_images", "rocket_loader", "preload_lcp"]);
export type PageRewrite = z.infer<typeof pageRewriteSchema>;

function pageRewrite(id: PageRewrite, title: string, description: string) {
  const definition = { id, title, description, schema: onOff };
  return { ...defineSetting({ ...definition, area: "speed", initial: "off" }), id };
}

export const PAGE_REWRITES = [
  pageRewrite(
    "responsive_images",
    "responsive images",
    "Gives the site's own images a srcset of resized AVIF or WebP copies, and loads the later ones lazily.",
  ),
  pageRewrite(
    "rocket_loader",
    "Rocket Loader",
    "Runs the page's scripts after its first paint, in their order, so that none blocks rendering.",
  ),
  pageRewrite(
    "preload_lcp",
    "largest image preload",
    "Fetches first the image that visitors report as a page's largest element (Early Hints). Needs web_vitals.",
  ),
];

export const speedExperiment = defineSetting({
  id: "speed_experiment",
  area: "speed",
  title: "page speed experiment",
  description:
    "An A/B test: turns one rewrite on for a share of page views and off for the rest, whatever its own setting says. Needs web_vitals. Null ends it.",
  schema: z
    .strictObject({ rewrite: pageRewriteSchema, percent: z.int().min(1).max(99) })
    .nullable(),
  initial: null,
});

/** The value of the vitals' dimension `experiment`. */
export function experimentGroup(rewrite: PageRewrite, state: "on" | "off"): string {
  return `${rewrite}:${state}`;
}

/** How the gateway tells the speedtest Worker the value of `speed_test_budget`. */
export const BUDGET_HEADER = "x-selvedge-speed-budget";

export const BEACON_SCRIPT_PATH = "/_edge/vitals.js";
export const BEACON_REPORT_PATH = "/_edge/vitals";
