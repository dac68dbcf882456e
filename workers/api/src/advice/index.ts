import { advise, datasets, readSelection } from "@selvedge/analytics";
import { ignoredQueryParameters } from "@selvedge/contract/cache";
import { z } from "zod";
import { selectionParameters } from "../analytics/parameters.ts";
import { readerOf, refusing } from "../analytics/reader.ts";
import { operation, ZONE } from "../http/index.ts";
import { readDocument } from "../zone/client.ts";
import { readAdviceRules } from "./advice-rules.ts";
import { appliedAdvice } from "./applied.ts";
import { remediesFor } from "./remedies.ts";

const saving = z.object({ requests: z.number(), bytes: z.number() });
const calls = z.array(
  z.object({
    method: z.enum(["POST", "DELETE"]),
    path: z.string().describe("Below /client/v4"),
    body: z.unknown().optional(),
  }),
);

const served = z.object({ requests: z.number(), edge_requests: z.number() });

const list = operation({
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
      preview: z.string().describe("What actions do"),
      actions_save: saving.describe("The part of saves that actions achieve"),
      undo: calls.describe("The calls that take actions back"),
    }),
  ),
  handle: ({ query, env, principal }) =>
    refusing(async () => {
      const selection = readSelection("http", query, Date.now());
      const remedies = remediesFor(
        await readAdviceRules(env, principal),
        await readDocument(env, ignoredQueryParameters),
      );
      return advise(readerOf(env), selection, { remedies });
    }),
});

const applied = operation({
  id: "analytics-advice-applied-list",
  method: "GET",
  path: `${ZONE}/analytics/advice/applied`,
  summary: "List the advice applied this week, with its measured effect and its undo",
  scope: "analytics:read",
  result: z.array(
    z.object({
      kind: z.string(),
      title: z.string(),
      paths: z.array(z.string()),
      applied_at: z.string().describe("When its rule last changed"),
      before: served.describe("The requests concerned, in the day before"),
      after: served.describe("And in the day after, so far"),
      undo: calls.describe("The calls that take it back; none unless you may"),
    }),
  ),
  handle: ({ env, principal }) =>
    refusing(async () => appliedAdvice(env, await readAdviceRules(env, principal))),
});

export const adviceOperations = [list, applied];
