import { z } from "zod";
import { envName } from "../fields.ts";

const MAX_WEBHOOKS = 5;

const webhookName = z.string().regex(/^[\w-]{1,64}$/, "expected up to 64 letters, digits, - and _");
const percent = z.number().min(1).max(100);
const count = z.int().min(1);

export const alertsKeys = {
  alerts: z
    .strictObject({
      /** Whoever has a webhook's URL can post to it, so the URL is a secret. */
      webhooks: z
        .record(webhookName, z.strictObject({ url_env: envName }))
        .refine(
          (webhooks) => Object.keys(webhooks).length <= MAX_WEBHOOKS,
          `expected at most ${MAX_WEBHOOKS} webhooks`,
        )
        .default({}),
      window_seconds: z.int().min(5).max(3_600).default(300),
      origin_errors: z
        .strictObject({ min_errors: count.default(20), percent: percent.default(5) })
        .prefault({}),
      hit_ratio: z
        .strictObject({ min_requests: count.default(200), fall_points: percent.default(25) })
        .prefault({}),
      attacks: z
        .strictObject({
          min_requests: count.default(100),
          times_usual: z.number().min(2).default(3),
        })
        .prefault({}),
    })
    .prefault({}),
};
