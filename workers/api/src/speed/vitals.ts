import { datasets, readSelection } from "@selvedge/analytics";
import { decodeDocument } from "@selvedge/contract/documents";
import { polish } from "@selvedge/contract/image-delivery";
import { comparisonSchema, diagnosisSchema } from "@selvedge/contract/page-speed";
import { PAGE_REWRITES, pageRewriteSchema, speedExperiment } from "@selvedge/contract/speed";
import { slowestPaths } from "@selvedge/page-speed/diagnose";
import { compareGroups } from "@selvedge/page-speed/experiment";
import { z } from "zod";
import { selectionParameters } from "../analytics/parameters.ts";
import { readerOf, refusing } from "../analytics/reader.ts";
import { ApiError, operation, ZONE } from "../http/index.ts";
import { readDocument, zoneOf } from "../zone/client.ts";

const selection = selectionParameters(datasets.vitals);
const count = z.coerce.number().int().min(1);

export const listSlowestPaths = operation({
  id: "speed-slowest-paths-list",
  method: "GET",
  path: `${ZONE}/speed/slowest_paths`,
  summary: "Rank the slowest pages by a Web Vital, with the cause and the setting that would help",
  scope: "analytics:read",
  query: z.strictObject({
    sort: comparisonSchema.shape.vital.default("lcp"),
    limit: count.max(50).default(20),
    min_views: count.default(1).describe("Leaves out paths with fewer reports"),
    ...selection,
  }),
  result: z.array(diagnosisSchema),
  async handle({ query, env }) {
    const advised = [...PAGE_REWRITES, polish];
    const values = await Promise.all(advised.map((each) => readDocument<string>(env, each)));
    const inUse = advised.filter((_, index) => values[index] !== "off").map(({ id }) => id);
    const ranking = { ...query, minViews: query.min_views, inUse };
    return refusing(() =>
      slowestPaths(readerOf(env), readSelection("vitals", query, Date.now()), ranking),
    );
  },
});

export const experimentResults = operation({
  id: "speed-experiment-get",
  method: "GET",
  path: `${ZONE}/speed/experiment`,
  summary: "Compare the Web Vitals of page views with and without a rewrite (A/B test results)",
  description:
    "Gives each vital's 75th percentile in both groups, and their difference, with 95% confidence intervals. The setting speed_experiment starts one.",
  scope: "analytics:read",
  query: z.strictObject({
    rewrite: pageRewriteSchema.optional().describe("Default: that of the running experiment"),
    ...selection,
    since: selection.since.describe("Default: when the running experiment began, or else -7d"),
  }),
  result: z.object({
    rewrite: pageRewriteSchema,
    since: z.iso.datetime(),
    comparisons: z.array(comparisonSchema),
  }),
  async handle({ query, env }) {
    const stored = await zoneOf(env).read(speedExperiment.name);
    const running = decodeDocument(speedExperiment, stored)?.rewrite;
    const rewrite = query.rewrite ?? running;
    if (!rewrite) throw new ApiError(400, "No experiment is running. Name a past one's rewrite");
    const began = stored && rewrite === running ? new Date(stored.modifiedAt).toISOString() : "-7d";
    return refusing(async () => {
      const views = readSelection("vitals", { ...query, since: query.since ?? began }, Date.now());
      const comparisons = await compareGroups(readerOf(env), rewrite, views);
      return { rewrite, since: new Date(views.since).toISOString(), comparisons };
    });
  },
});
