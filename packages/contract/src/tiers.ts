import { z } from "zod";
import { defineDocument, defineSetting } from "./documents.ts";

export const tieredCaching = defineSetting({
  id: "tiered_caching",
  path: "argo/tiered_caching",
  area: "cache",
  title: "tiered caching",
  description:
    "On Cloudflare, a data centre that misses asks one upper tier near the origin, so that the origin is asked once for all of them.",
  schema: z.enum(["on", "off"]),
  initial: "off",
});

/** Milliseconds from each region to the origin. One that could not reach it is left out. */
export type Latencies = Record<string, number>;

export interface Placement {
  region: string | null;
  /** The region that was clearly better at the last survey. It takes over if it is so again. */
  challenger: string | null;
  latencies: Latencies;
  surveyedAt: number;
}

export const tierPlacement = defineDocument<Placement>({
  name: "cache/tier",
  version: 1,
  initial: { region: null, challenger: null, latencies: {}, surveyedAt: 0 },
});

/** A move starts the tier cold, so it must gain this share of the latency, and this many ms. */
const MIN_GAIN = { share: 0.2, ms: 10 };

/** Where the upper tier goes after a survey. */
export function placedAfter(before: Placement, latencies: Latencies, now: number): Placement {
  const surveyed = { ...before, challenger: null, latencies, surveyedAt: now };
  const [best] = Object.entries(latencies).sort(([, a], [, b]) => a - b);
  if (!best) return surveyed;
  const [region, ms] = best;
  if (before.region === null) return { ...surveyed, region };

  const current = latencies[before.region] ?? Infinity;
  const isBetter = ms <= current * (1 - MIN_GAIN.share) && ms <= current - MIN_GAIN.ms;
  if (!isBetter) return surveyed;
  return before.challenger === region
    ? { ...surveyed, region }
    : { ...surveyed, challenger: region };
}
