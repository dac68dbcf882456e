import { cased, type Dataset, measure, type NamedMetric, quantiles, text } from "../dataset.ts";
import { agentFields, pageFields, placeFields } from "./common-fields.ts";

/** A value up to `good` is good, and one above `poor` is poor, as in the `web-vitals` library. */
export const VITAL_THRESHOLDS = {
  lcp: { good: 2500, poor: 4000 },
  inp: { good: 200, poor: 500 },
  cls: { good: 0.1, poor: 0.25 },
  fcp: { good: 1800, poor: 3000 },
  ttfb: { good: 800, poor: 1800 },
};

const MAX_SELECTOR_LENGTH = 128;

/** They add up to the LCP. Text has no load delay or load time. */
const LCP_PHASES = {
  lcpTtfb: measure("LCP's first phase: milliseconds to the page's first byte", 10),
  lcpLoadDelay: measure("Milliseconds from then until the image was requested", 10),
  lcpLoadTime: measure("Milliseconds for which the image loaded", 10),
  lcpRenderDelay: measure("Milliseconds from then until the element was painted", 10),
};

function metricsOf(field: string, good: number, poor: number): Record<string, NamedMetric> {
  return {
    [`${field}Count`]: {
      fn: "count",
      where: { field, op: "gte", value: 0 },
      description: `Reports with ${field}`,
    },
    ...quantiles(field, [50, 75, 95]),
    [`${field}Good`]: {
      fn: "share",
      field,
      where: { field, op: "lte", value: good },
      description: `Fraction with ${field} up to ${good}`,
    },
    [`${field}Poor`]: {
      fn: "share",
      field,
      where: { field, op: "gt", value: poor },
      description: `Fraction with ${field} above ${poor}`,
    },
  };
}

export const vitals = {
  name: "vitals",
  description: "Web Vitals (LCP, INP, CLS, FCP, TTFB) that visitors' browsers report",
  fields: {
    ...pageFields,
    cacheStatus: cased("lower", text("Cache status of the page")),
    ...placeFields,
    ...agentFields,
    lcp: measure("Largest Contentful Paint, in milliseconds", 10),
    inp: measure("Interaction to Next Paint, in milliseconds", 10),
    cls: measure("Cumulative Layout Shift", 10_000),
    fcp: measure("First Contentful Paint, in milliseconds", 10),
    ttfb: measure("Time to First Byte, in milliseconds", 10),
    experiment: text("The rewrite under test and the view's group, such as rocket_loader:on"),
    lcpElement: text("The largest element, as a CSS selector", MAX_SELECTOR_LENGTH),
    lcpUrl: text("Its image, without the query; empty if it is text", 1024),
    ...LCP_PHASES,
    inpTarget: text("The element of the slowest interaction", MAX_SELECTOR_LENGTH),
    clsTarget: text("The element that moved in the largest shift", MAX_SELECTOR_LENGTH),
  },
  metrics: {
    reports: { fn: "count", description: "Reports" },
    ...Object.fromEntries(
      Object.entries(VITAL_THRESHOLDS).flatMap(([field, { good, poor }]) =>
        Object.entries(metricsOf(field, good, poor)),
      ),
    ),
    ...Object.fromEntries(
      Object.keys(LCP_PHASES).flatMap((field): [string, NamedMetric][] => [
        [`${field}Avg`, { fn: "avg", field, description: `Mean of ${field}` }],
        ...Object.entries(quantiles(field, [75])),
      ]),
    ),
  },
} as const satisfies Dataset;
