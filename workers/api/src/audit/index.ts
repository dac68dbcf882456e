import { nearHome } from "@selvedge/config";
import type { AuditEntry } from "@selvedge/contract/agents";
import { z } from "zod";
import type { Env } from "../env.ts";
import { type Feature, operation, Page } from "../http/index.ts";
import { withoutTokens } from "../tokens/authenticate.ts";
import { AUDIT_RETENTION_DAYS } from "./object.ts";

/** With the most requests that a script may make, an entry then still fits in a row. */
const MAX_PATH_LENGTH = 300;

export const auditLogOf = (env: Env) => env.AUDIT_LOG.getByName("audit", nearHome(env));

export function withoutSecrets(env: Env, entry: AuditEntry): AuditEntry {
  const requests = entry.requests.map((request) => ({
    ...request,
    path: withoutTokens(env, request.path).slice(0, MAX_PATH_LENGTH),
  }));
  return { ...entry, code: withoutTokens(env, entry.code), requests };
}

const execution = z.object({
  id: z.int(),
  time: z.iso.datetime(),
  caller: z.object({ id: z.string(), name: z.string() }).describe("The token or grant"),
  code: z.string(),
  dry_run: z.boolean(),
  duration_ms: z.number(),
  finished: z.boolean().describe("False while it runs, and for good if the host died meanwhile"),
  failed: z.boolean(),
  requests: z.array(
    z.object({
      target: z.string().describe("api.<name> or mcp.<name>"),
      method: z.string(),
      path: z.string().describe("Without its query. For an MCP server, the tool's name"),
      write: z.boolean(),
      outcome: z
        .enum(["answered", "unanswered", "refused", "planned", "held", "replayed"])
        .describe(
          "An unanswered request may have taken effect. A dry run plans its writes. A held one waits for approval, and a replayed one was sent by an earlier call",
        ),
      status: z.int().nullable(),
    }),
  ),
});

const list = operation({
  id: "audit-executions-list",
  method: "GET",
  path: "/audit/executions",
  summary: "List the audit log: the code that agents ran, and its requests",
  description: `Newest first, for ${AUDIT_RETENTION_DAYS} days.`,
  scope: "audit:read",
  query: z.object({
    caller: z.string().optional().describe('The id of a token or grant, or "admin"'),
    cursor: z.coerce.number().int().optional(),
    per_page: z.coerce.number().int().min(1).max(200).default(50),
  }),
  result: z.array(execution),
  resultInfo: z.object({
    count: z.int(),
    per_page: z.int(),
    cursor: z.string().optional().describe("Gives the next page, while there is one"),
  }),
  async handle({ query: { caller, cursor, per_page }, env }) {
    const { entries, hasMore } = await auditLogOf(env).list({
      caller,
      before: cursor,
      limit: per_page,
    });
    const result = entries.map(({ startedAt, dryRun, durationMs, unfinished, ...same }) => ({
      ...same,
      finished: !unfinished,
      time: new Date(startedAt).toISOString(),
      dry_run: dryRun,
      duration_ms: durationMs,
    }));
    const next = hasMore ? String(entries.at(-1)?.id) : undefined;
    return new Page(result, { count: result.length, per_page, cursor: next });
  },
});

export const audit: Feature = { name: "Audit", operations: [list] };
