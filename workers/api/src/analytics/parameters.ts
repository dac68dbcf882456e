import { type Dataset, MAX_ROWS } from "@selvedge/analytics";
import { z } from "zod";

/** A parameter that may repeat, or hold several names between commas. */
export function names(description: string) {
  return z
    .array(z.string())
    .transform((values) =>
      values.flatMap((value) => value.split(",").map((name) => name.trim())).filter(Boolean),
    )
    .optional()
    .describe(description);
}

export function selectionParameters(dataset: Dataset) {
  return {
    since: z
      .string()
      .optional()
      .describe("A time ago, such as -30m, -24h or -7d, or RFC 3339. Default: a day before until"),
    until: z.string().optional().describe("The end, excluded, in the same forms. Default: now"),
    filter: z
      .array(z.string())
      .optional()
      .describe(
        "Terms such as cacheStatus=miss, status>=500 or path~/api (contains); also != !~ < <= >. Repeat the parameter for more: all must hold, " +
          `except that any of several = or ~ on one field will do. Fields: ${Object.keys(dataset.fields).join(", ")}`,
      ),
  };
}

export const tableParameters = {
  sort: names("Columns to sort by; -name is descending"),
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .max(MAX_ROWS)
    .optional()
    .describe("Rows. Default: 100, or a whole time series"),
  format: z.enum(["json", "csv"]).default("json"),
};
