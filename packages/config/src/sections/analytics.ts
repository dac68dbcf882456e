import { z } from "zod";
import { envName, httpUrl } from "../fields.ts";

const clickhouse = z.strictObject({
  url: httpUrl,
  database: z.string().regex(/^\w+$/, "expected letters, digits and _ only").default("selvedge"),
  username: z.string().min(1).default("default"),
  password_env: envName.optional(),
  /** Durable Objects that share the buffering. Each takes about 1,000 batches a second. */
  outboxes: z.int().min(1).max(64).default(1),
});

export const analyticsKeys = {
  analytics: z
    .strictObject({
      retention_days: z.int().min(1).max(366).default(21),
      /** With this section events go to ClickHouse, and without it to the built-in store. */
      clickhouse: clickhouse.optional(),
    })
    .prefault({}),
};
