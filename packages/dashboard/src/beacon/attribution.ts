import type { LCPMetric, MetricType } from "web-vitals";
import type { Fields } from "./view.ts";

// The library's own attribution build is half as large again, for much that is not stored.

const SELECTOR_DEPTH = 3;
const MAX_SELECTOR_LENGTH = 128;
const MAX_URL_LENGTH = 1024;

/** What caused a metric's value, in the fields of the vitals dataset. */
export function attributionOf(
  metric: MetricType,
  navigation?: PerformanceNavigationTiming,
): Fields {
  if (metric.name === "LCP") return largestPaint(metric, navigation);
  if (metric.name === "INP") {
    return { inpTarget: selectorOf(metric.entries.find(({ target }) => target)?.target) };
  }
  if (metric.name !== "CLS") return {};
  const [largest] = [...metric.entries].sort((a, b) => b.value - a.value);
  return { clsTarget: selectorOf(largest?.sources.find(({ node }) => node)?.node) };
}

function largestPaint({ entries, value }: LCPMetric, navigation?: PerformanceNavigationTiming) {
  const entry = entries[entries.length - 1];
  if (!entry || !navigation) return {};
  const { element, url } = entry;
  const [image] = performance.getEntriesByName(url, "resource") as PerformanceResourceTiming[];
  // Each moment lies between the one before it and the paint. A prerendered page starts late.
  const after = (earlier: number, time = 0) =>
    Math.min(value, Math.max(earlier, time - (navigation.activationStart ?? 0)));
  const firstByte = after(0, navigation.responseStart);
  const requested = after(firstByte, image && (image.requestStart || image.startTime));
  const loaded = after(requested, image?.responseEnd);
  return {
    lcpElement: selectorOf(element),
    // As the markup has it, whichever of its sizes this device took.
    lcpUrl: withoutQuery((element instanceof HTMLImageElement && element.src) || url),
    lcpTtfb: firstByte,
    lcpLoadDelay: requested - firstByte,
    lcpLoadTime: loaded - requested,
    lcpRenderDelay: value - loaded,
  };
}

/** A query may hold a key. The site's own URLs become paths. */
function withoutQuery(href: string): string | undefined {
  if (!/^https?:/.test(href)) return undefined;
  const { origin, pathname } = new URL(href);
  return ((origin === location.origin ? "" : origin) + pathname).slice(0, MAX_URL_LENGTH);
}

/** Such as `main>figure.hero>img`. It holds none of the page's text. */
function selectorOf(node: Node | null | undefined): string | undefined {
  const parts: string[] = [];
  let element = node instanceof Element ? node : node?.parentElement;
  while (element && parts.length < SELECTOR_DEPTH) {
    const { localName, classList } = element;
    const id = element.getAttribute("id");
    parts.unshift(localName + (id ? `#${id}` : classList[0] ? `.${classList[0]}` : ""));
    element = id || localName === "body" ? null : element.parentElement;
  }
  return parts.join(">").slice(-MAX_SELECTOR_LENGTH) || undefined;
}
