import { z } from "zod";

/** Cloudflare's location hints for Durable Objects. */
export const REGIONS = ["wnam", "enam", "sam", "weur", "eeur", "apac", "oc", "afr", "me"] as const;
export type Region = (typeof REGIONS)[number];

export const tiersKeys = {
  tiered_cache: z
    .strictObject({
      /** By default, the one with the least latency to the origin. */
      region: z.enum(REGIONS).optional(),
      /** Each is a Durable Object, which takes about 1,000 requests a second. */
      shards: z.int().min(1).max(64).default(4),
    })
    .prefault({}),
};
