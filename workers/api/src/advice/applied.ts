import {
  type AppliedAdvice,
  askedOrigin,
  DAY,
  FINDINGS,
  type Filter,
  not,
  type Served,
} from "@selvedge/analytics";
import { readerOf } from "../analytics/reader.ts";
import type { Env } from "../env.ts";
import { type AdviceRules, kindOf } from "./advice-rules.ts";
import { namedBy, requestsOf } from "./draft.ts";

/** After this, its rule is one like any other. */
const LISTED_FOR = 7 * DAY;
const MAX_LISTED = 10;

/** The advice that was applied lately, newest first, with the change that followed. */
export function appliedAdvice(env: Env, zone: AdviceRules): Promise<AppliedAdvice[]> {
  const now = Date.now();
  const recent = zone.rules.flatMap((rule) => {
    const finding = FINDINGS.find(({ kind }) => kind === kindOf(rule));
    const time = Date.parse(rule.last_updated);
    return finding && rule.enabled && now - time < LISTED_FOR ? { rule, finding, time } : [];
  });
  const listed = recent.sort((a, b) => b.time - a.time).slice(0, MAX_LISTED);
  return Promise.all(
    listed.map(async ({ rule, finding, time }) => ({
      kind: finding.kind,
      title: finding.title,
      paths: namedBy(rule).paths,
      applied_at: rule.last_updated,
      before: await served(env, requestsOf(rule), time - DAY, time),
      after: await served(env, requestsOf(rule), time, time + DAY),
      undo: zone.undoOf(rule.ref),
    })),
  );
}

async function served(env: Env, filter: Filter, since: number, until: number): Promise<Served> {
  const query = { since, until, filter, by: [], orderBy: [], limit: 1 };
  const metrics = {
    requests: { fn: "count" },
    edge: { fn: "count", where: not(askedOrigin) },
  } as const;
  const [row] = await readerOf(env).groups({ dataset: "http", ...query, metrics });
  return { requests: Number(row?.requests ?? 0), edge_requests: Number(row?.edge ?? 0) };
}
