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

/** How the gateway tells the speedtest Worker the value of `speed_test_budget`. */
export const BUDGET_HEADER = "x-selvedge-speed-budget";

export const BEACON_SCRIPT_PATH = "/_edge/vitals.js";
export const BEACON_REPORT_PATH = "/_edge/vitals";
