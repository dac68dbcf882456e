import {
  allOf,
  type Filter,
  MAX_ROWS,
  oneOf,
  type Row,
  readSelection,
  reportGroups,
} from "@selvedge/analytics";
import { type Preview, previewSchema } from "@selvedge/contract/firewall";
import { compileFilter, compilePartial, ExpressionError } from "@selvedge/rules";
import { z } from "zod";
import { readerOf, refusing } from "../analytics/reader.ts";
import type { Env } from "../env.ts";
import { ApiError, operation, ZONE } from "../http/index.ts";
import { readLists } from "../lists/indexes.ts";
import { dimensionOf, recordedRequest, requireAnalytics } from "./recorded.ts";

const EXAMPLES = 10;
const EXAMPLE_DIMENSIONS = ["method", "path", "status"];

const total = (rows: Row[]) => rows.reduce((sum, { requests }) => sum + Number(requests), 0);

/**
 * Groups the traffic by just what the expression reads, and judges each group once. So the counts
 * are of every request in the period, not of a sample.
 */
async function preview(env: Env, expression: string, since: string): Promise<Preview> {
  const options = { list: await readLists(env, expression) };
  const fields = [...compileFilter(expression, options).fields];
  const filter = compilePartial(expression, options);
  const judge = (row: Row) => filter(...recordedRequest(row));

  const selection = readSelection("http", { since }, Date.now());
  const groupBy = (by: string[], filter?: Filter) =>
    reportGroups(
      readerOf(env),
      { ...selection, filter },
      { by: [...new Set(by)], limit: MAX_ROWS },
    );
  const dimensions = fields.flatMap((field) => dimensionOf(field) ?? []);
  const [all, groups] = await Promise.all([groupBy([]), groupBy(dimensions)]);
  const verdicts = Map.groupBy(groups.rows, judge);
  const matched = verdicts.get(true) ?? [];

  const busiest = matched.slice(0, EXAMPLES);
  const likeBusiest = dimensions.map((name) =>
    oneOf(
      name,
      busiest.map((row) => row[name] ?? ""),
    ),
  );
  const candidates =
    total(busiest) > 0
      ? (await groupBy([...dimensions, ...EXAMPLE_DIMENSIONS], allOf(...likeBusiest))).rows
      : [];
  const examples = Map.groupBy(candidates.filter(judge), (row) =>
    EXAMPLE_DIMENSIONS.map((name) => row[name]).join(" "),
  );

  return {
    since: all.since,
    requests: total(all.rows),
    matched: total(matched),
    undecided: Math.max(total(all.rows) - total(matched) - total(verdicts.get(false) ?? []), 0),
    unrecorded: fields.filter((field) => !dimensionOf(field)),
    examples: Array.from(examples.values(), (rows) => ({
      method: String(rows[0]?.method),
      path: String(rows[0]?.path),
      status: Number(rows[0]?.status),
      requests: total(rows),
    }))
      .sort((a, b) => b.requests - a.requests)
      .slice(0, EXAMPLES),
  };
}

export const previewOperation = operation({
  id: "expressions-preview",
  method: "POST",
  path: `${ZONE}/waf/preview`,
  summary: "Preview a rule: count the recorded requests that its expression would have matched",
  description: "Call it before saving a rule that blocks. It also needs the scope analytics:read.",
  scope: "firewall:read",
  body: z.strictObject({
    expression: z.string(),
    since: z.string().default("-24h").describe("A time ago, such as -7d, or an ISO 8601 time"),
  }),
  result: previewSchema,
  async handle({ env, principal, body }) {
    requireAnalytics(principal);
    try {
      return await refusing(() => preview(env, body.expression, body.since));
    } catch (error) {
      throw error instanceof ExpressionError
        ? new ApiError(400, `body.expression: ${error.message}`)
        : error;
    }
  },
});
