import { type Latencies, placedAfter, tierPlacement } from "@selvedge/contract/tiers";
import { z } from "zod";
import type { Env } from "../env.ts";
import { operation, ZONE } from "../http/index.ts";
import { readDocument, updateDocument } from "../zone/client.ts";

export const getPlacement = operation({
  id: "tiered-caching-placement",
  method: "GET",
  path: `${ZONE}/argo/tiered_caching/placement`,
  summary: "Get the region of the upper cache tier, and each region's latency to the origin",
  scope: "cache:read",
  result: z.object({
    region: z.string().nullable().describe("Null until the first survey"),
    source: z.enum(["configuration", "latency"]),
    latencies_ms: z.record(z.string(), z.number()),
    surveyed_on: z.iso.datetime().nullable(),
  }),
  async handle({ env, config: { tiered_cache } }) {
    const { region, latencies, surveyedAt } = await readDocument(env, tierPlacement);
    return {
      region: tiered_cache.region ?? region,
      source: tiered_cache.region ? ("configuration" as const) : ("latency" as const),
      latencies_ms: latencies,
      surveyed_on: surveyedAt ? new Date(surveyedAt).toISOString() : null,
    };
  },
});

export async function recordSurvey(env: Env, latencies: Latencies): Promise<void> {
  await updateDocument(env, tierPlacement, (before) => placedAfter(before, latencies, Date.now()));
}
