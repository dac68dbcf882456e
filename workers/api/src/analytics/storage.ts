import { retainedPeriod } from "@selvedge/analytics";
import { ImportError, importLogpush } from "@selvedge/analytics/logpush";
import { z } from "zod";
import { ApiError, operation, ZONE } from "../http/index.ts";
import { refusing, unwrap } from "./reader.ts";

const importFile = operation({
  id: "analytics-import",
  method: "POST",
  path: `${ZONE}/analytics/import`,
  summary: "Import a Logpush http_requests file into the analytics",
  description:
    "Good lines are stored and bad ones reported by number. Importing a file again stores nothing twice.",
  scope: "analytics:write",
  upload: {
    "application/x-ndjson": "One JSON object a line",
    "application/gzip": "The same, gzipped",
  },
  result: z.object({
    imported: z.number(),
    duplicates: z.number().describe("Events that an earlier import had stored"),
    rejected: z.number(),
    errors: z
      .array(z.object({ line: z.number(), message: z.string() }))
      .describe("The first 100 rejected lines"),
  }),
  async handle({ request, env, config }) {
    const period = retainedPeriod({
      retentionDays: config.analytics.retention_days,
      now: () => Date.now(),
    });
    const result = await importLogpush(request.body ?? new Blob([]).stream(), {
      ingest: (batch) => env.ANALYTICS.ingest(batch),
      period,
    }).catch((error) => {
      throw error instanceof ImportError ? new ApiError(400, error.message) : error;
    });
    if (result.imported + result.duplicates > 0) return result;
    const [first] = result.errors;
    const cause = first ? `Line ${first.line}: ${first.message}` : "The file is empty";
    throw new ApiError(400, `No line could be imported. ${cause}`, { result });
  },
});

const getStore = operation({
  id: "analytics-store-get",
  method: "GET",
  path: `${ZONE}/analytics/store`,
  summary: "Show which store holds the analytics, its retention and its backlog",
  scope: "analytics:read",
  result: z.object({
    store: z.enum(["sqlite", "clickhouse"]),
    retention_days: z.number(),
    buffered: z.number().describe("Events that wait for ClickHouse"),
    last_error: z.string().nullable().describe("Why the latest insert failed, if it did"),
  }),
  handle: ({ env }) => env.ANALYTICS.status(),
});

const moveEvents = operation({
  id: "analytics-store-move",
  method: "POST",
  path: `${ZONE}/analytics/store/move`,
  summary: "Move events from the built-in store to ClickHouse",
  description: "Each call moves one part. Repeat it until none remain; nothing is moved twice.",
  scope: "analytics:write",
  result: z.object({ moved: z.number(), remaining: z.number() }),
  handle: ({ env }) => refusing(() => unwrap(env.ANALYTICS.move())),
});

export const storageOperations = [importFile, getStore, moveEvents];
