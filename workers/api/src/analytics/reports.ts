import {
  DATASET_NAMES,
  type DatasetName,
  datasets,
  dimensionsOf,
  readSelection,
  reportEvents,
  reportGroups,
  type Table,
  toCsv,
} from "@selvedge/analytics";
import { z } from "zod";
import { withDetails } from "../firewall/details.ts";
import { operation, ZONE } from "../http/index.ts";
import { names, selectionParameters, tableParameters } from "./parameters.ts";
import { readerOf, refusing } from "./reader.ts";

/** In the words that people and agents search by. */
const WORDING: Record<DatasetName, { groups: string; example: string; events: string }> = {
  http: {
    groups:
      "Query cache analytics: top paths, cached and uncached requests, bandwidth and origin latency",
    example: "Top uncached paths: by=path&metrics=originRequests,originBytes",
    events: "List recent requests to the site",
  },
  firewall: {
    groups: "Count firewall events by action, rule, path or attack score",
    example: "Busiest rules: by=ruleId,action",
    events: "List firewall events: blocked and logged requests, rate limit and hash list matches",
  },
  speed: {
    groups: "Query speed test results by time, country or network",
    example: "Median download: by=network&metrics=tests,downloadBpsP50",
    events: "List single speed test results",
  },
  vitals: {
    groups: "Query Web Vitals (LCP, INP, CLS, FCP, TTFB) by path, browser or country",
    example: "What a miss costs: by=cacheStatus&metrics=reports,lcpP75",
    events: "List single Web Vitals reports",
  },
};

const report = z.object({
  since: z.iso.datetime(),
  until: z.iso.datetime(),
  interval: z.number().optional().describe("Seconds in each step of a time series"),
  rows: z
    .array(z.record(z.string(), z.union([z.string(), z.number(), z.null()])))
    .describe("Each has its columns by name"),
  truncated: z.boolean().optional().describe("The limit was reached, so there may be more rows"),
});

const shared = {
  method: "GET",
  scope: "analytics:read",
  result: report,
  download: { "text/csv": "The rows, with format=csv" },
} as const;

function present(name: string, format: "json" | "csv", { columns, ...result }: Table) {
  if (format === "json") return result;
  return new Response(toCsv(columns, result.rows), {
    headers: {
      "content-type": "text/csv; charset=utf-8",
      "content-disposition": `attachment; filename="${name}.csv"`,
    },
  });
}

function groupsOperation(name: DatasetName) {
  const dataset = datasets[name];
  return operation({
    ...shared,
    id: `analytics-${name}-query`,
    path: `${ZONE}/analytics/${name}`,
    summary: WORDING[name].groups,
    description: [
      WORDING[name].example,
      "Gives totals, top values or a time series, by time or else largest first.",
      `Metrics: ${Object.keys(dataset.metrics).join(", ")}.`,
      `Dimensions: ${dimensionsOf(dataset).join(", ")}.`,
    ].join("\n\n"),
    query: z.strictObject({
      metrics: names("Metrics for each row. Default: the count"),
      by: names("Dimensions to group by"),
      interval: z
        .string()
        .optional()
        .describe("Makes a time series: auto, or a step such as 5m, 1h or 1d"),
      ...selectionParameters(dataset),
      ...tableParameters,
    }),
    handle: ({ query, env }) =>
      refusing(async () =>
        present(
          name,
          query.format,
          await reportGroups(readerOf(env), readSelection(name, query, Date.now()), query),
        ),
      ),
  });
}

function eventsOperation(name: DatasetName) {
  return operation({
    ...shared,
    id: `analytics-${name}-events-list`,
    path: `${ZONE}/analytics/${name}/events`,
    summary: WORDING[name].events,
    description: "Newest first, with every field.",
    query: z.strictObject({ ...selectionParameters(datasets[name]), ...tableParameters }),
    handle: ({ query, env, principal }) =>
      refusing(async () => {
        const events = await reportEvents(
          readerOf(env),
          readSelection(name, query, Date.now()),
          query,
        );
        const table = name === "firewall" ? await withDetails(env, principal, events) : events;
        return present(`${name}-events`, query.format, table);
      }),
  });
}

const meanings = z.record(z.string(), z.string());
const describeEach = (items: Readonly<Record<string, { description: string }>>) =>
  Object.fromEntries(Object.entries(items).map(([name, { description }]) => [name, description]));

const listDatasets = operation({
  id: "analytics-datasets-list",
  method: "GET",
  path: `${ZONE}/analytics/datasets`,
  summary: "Explain each field and metric of the analytics",
  scope: "analytics:read",
  result: z.array(
    z.object({ name: z.string(), description: z.string(), fields: meanings, metrics: meanings }),
  ),
  handle: () =>
    Object.values(datasets).map(({ name, description, fields, metrics }) => ({
      name,
      description,
      fields: describeEach(fields),
      metrics: describeEach(metrics),
    })),
});

export const reportOperations = [
  ...DATASET_NAMES.flatMap((name) => [groupsOperation(name), eventsOperation(name)]),
  listDatasets,
];
