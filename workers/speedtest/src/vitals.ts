import { Recorder, VITAL_THRESHOLDS } from "@selvedge/analytics";
import { experimentGroup, pageRewriteSchema } from "@selvedge/contract/speed";
import { CACHE_STATUSES } from "@selvedge/http-cache";
import { KeyedLimiter } from "@selvedge/rate-limit";
import { z } from "zod";
import { Refusal, type Route } from "./exchange.ts";
import { describeSender, readSubmission } from "./submission.ts";

/** A page view sends one or two, and an office may share an address. */
const REPORTS_PER_MINUTE = 300;
const MAX_TIMING_MS = 600_000;
const MAX_LAYOUT_SHIFT = 100;

const timing = z.number().min(0).max(MAX_TIMING_MS).optional();
/** The store cuts text to its field's length. */
const selector = z.string().optional();
const GROUPS = pageRewriteSchema.options.flatMap((rewrite) => [
  experimentGroup(rewrite, "on"),
  experimentGroup(rewrite, "off"),
]);

const reportSchema = z
  .object({
    version: z.literal(1),
    path: z.string().regex(/^\/[^?#\s]*$/, "expected a path, with no query"),
    cacheStatus: z.enum([...CACHE_STATUSES, "none", "browser"]).optional(),
    lcp: timing,
    inp: timing,
    cls: z.number().min(0).max(MAX_LAYOUT_SHIFT).optional(),
    fcp: timing,
    ttfb: timing,
    experiment: z.enum(GROUPS).optional(),
    lcpElement: selector,
    lcpUrl: z
      .string()
      .regex(/^(\/|https?:\/\/)[^?#\s]*$/, "expected a path or a URL, with no query")
      .optional(),
    lcpTtfb: timing,
    lcpLoadDelay: timing,
    lcpLoadTime: timing,
    lcpRenderDelay: timing,
    inpTarget: selector,
    clsTarget: selector,
  })
  .refine(
    (report) => Object.keys(VITAL_THRESHOLDS).some((vital) => vital in report),
    "expected at least one of lcp, inp, cls, fcp and ttfb",
  );

const limiter = new KeyedLimiter({ limit: REPORTS_PER_MINUTE, periodMs: 60_000 });
export const recorder = new Recorder();

/** `POST /_edge/vitals`. There is one for each page view, so they are stored in batches. */
export const storeVitals: Route = async (exchange) => {
  const { request, url, env, ctx } = exchange;
  if ((request.headers.get("sec-fetch-site") ?? "same-origin") !== "same-origin") {
    throw new Refusal(403, "Only this site's own pages may report.");
  }
  const { version: _, ...report } = await readSubmission(exchange, limiter, reportSchema);
  recorder.record(env.ANALYTICS, ctx, "vitals", {
    ...report,
    ...describeSender(exchange),
    host: url.hostname,
  });
  return new Response(null, { status: 204 });
};
