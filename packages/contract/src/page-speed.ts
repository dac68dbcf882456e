import { z } from "zod";
import { pageRewriteSchema } from "./speed.ts";

const transfer = z.object({
  url: z.string().describe("What a phone fetches, after srcset and redirects"),
  status: z.int(),
  bytes: z.int().describe("Of the body, as it is sent"),
  content_type: z.string().nullable(),
  compression: z.string().nullable(),
  cache_status: z.string().nullable(),
  ms: z.number(),
});

const resource = z.object({
  url: z.string().describe("As the page names it"),
  type: z.enum(["document", "style", "script", "image", "font"]),
  blocking: z
    .object({ origin: z.boolean(), edge: z.boolean() })
    .describe("Whether the page's rendering waits for it"),
  origin: transfer.nullable().describe("Straight from the origin. Null if it was not fetched"),
  edge: transfer.nullable().describe("Through Selvedge, as it is set up now"),
});

const saving = z.object({
  setting: z.enum([...pageRewriteSchema.options, "polish"]),
  bytes: z.int().describe("Fewer bytes with the setting on than off; negative if it adds some"),
  blocking_requests: z.int().describe("Files that no longer block rendering"),
  blocking_bytes: z.int(),
  preload: z.string().nullable().describe("The image that it preloads"),
});

export const analysisSchema = z.object({
  url: z.string(),
  complete: z.boolean().describe("False if a file failed, or a limit left some out"),
  resources: z.array(resource),
  savings: z.array(saving),
});

const estimate = z
  .object({ value: z.number(), low: z.number(), high: z.number() })
  .describe("With its 95% confidence interval");
const group = z.object({ views: z.int(), p75: estimate.nullable() });

export const comparisonSchema = z.object({
  vital: z.enum(["lcp", "inp", "cls", "fcp", "ttfb"]),
  on: group,
  off: group,
  difference: estimate.nullable().describe("On minus off, so below zero is better"),
  verdict: z.enum(["better", "worse", "no clear difference", "too few views"]),
});

export const diagnosisSchema = z.object({
  host: z.string(),
  path: z.string(),
  views: z.int(),
  p75: z.record(comparisonSchema.shape.vital, z.number().nullable()),
  lcp_phases: z
    .object({
      ttfb: z.number(),
      load_delay: z.number(),
      load_time: z.number(),
      render_delay: z.number(),
    })
    .nullable()
    .describe("Mean milliseconds, which add up to the mean LCP"),
  element: z
    .string()
    .nullable()
    .describe("The one most often blamed for the metric that is sorted by"),
  cause: z.string().nullable().describe("Null if that metric is good"),
  setting: z.string().nullable().describe("The setting that would help, or cache_rule"),
});

export type Transfer = z.infer<typeof transfer>;
export type Resource = z.infer<typeof resource>;
export type Saving = z.infer<typeof saving>;
export type Analysis = z.infer<typeof analysisSchema>;
export type Estimate = z.infer<typeof estimate>;
export type Comparison = z.infer<typeof comparisonSchema>;
export type Diagnosis = z.infer<typeof diagnosisSchema>;

export interface AnalysisRequest {
  /** A path or a URL, as the caller wrote it. */
  url: string;
  /** The origin at which the caller reached the API. */
  through: string;
}

export type AnalysisOutcome = { analysis: Analysis } | { refused: string };

/** The gateway, which alone can reach the origin, as the API sees it. */
export interface Analyzer {
  analyze(asked: AnalysisRequest): Promise<AnalysisOutcome>;
}
