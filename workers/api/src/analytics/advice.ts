import { advise, datasets, readSelection } from "@selvedge/analytics";
import { z } from "zod";
import { operation, ZONE } from "../http/index.ts";
import { selectionParameters } from "./parameters.ts";
import { readerOf, refusing } from "./reader.ts";
import { remediesFor } from "./remedies.ts";

const saving = z.object({ requests: z.number(), bytes: z.number() });
const calls = z.array(
  z.object({
    description: z.string(),
    method: z.enum(["POST", "PATCH", "DELETE"]),
    path: z.string().describe("Below /client/v4"),
    body: z.unknown().optional(),
    if_match: z
      .string()
      .optional()
      .describe("For If-Match. The undo of such a call takes the ETag of its reply"),
  }),
);

export const adviceOperation = operation({
  id: "analytics-advice-list",
  method: "GET",
  path: `${ZONE}/analytics/advice`,
  summary: "Explain cache misses, with advice on what to fix to improve the hit ratio",
  description:
    "Fixes, most valuable first, each with its evidence and the origin requests and bytes that it would have saved.",
  scope: "analytics:read",
  query: z.strictObject(selectionParameters(datasets.http)),
  result: z.array(
    z.object({
      kind: z.string(),
      title: z.string(),
      fix: z.string(),
      evidence: z.string(),
      saves: saving,
      paths: z
        .array(saving.extend({ host: z.string(), path: z.string() }))
        .describe("Those that gain most"),
      filters: z
        .array(z.string())
        .describe("Values of the filter parameter that select the requests concerned"),
      actions: calls.describe("The calls that apply it; none unless it is safe and you may"),
      undo: calls.describe("The calls that take actions back"),
    }),
  ),
  handle: ({ query, env, principal }) =>
    refusing(async () => {
      const selection = readSelection("http", query, Date.now());
      const remedies = await remediesFor(env, principal.scopes, selection);
      return advise(readerOf(env), selection, { remedies });
    }),
});
