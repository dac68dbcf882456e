import { formatCount, formatMs, metricOf, Notice, type Scope, useReport } from "../../kit/index.ts";
import type { Vital } from "./vitals.ts";

/** Sets hits against misses in one sentence, once both have been seen. */
export function MissCost({ scope, vital }: { scope: Scope; vital: Vital }) {
  const [count, p75] = [`${vital}Count`, `${vital}P75`];
  const rows = useReport(scope, { metrics: [count, p75], by: ["cacheStatus"] }).data?.rows;
  const [hit, miss] = ["hit", "miss"].map((status) => {
    const row = rows?.find(({ cacheStatus }) => cacheStatus === status);
    const time = metricOf(row, p75);
    return time === null ? undefined : { time, views: formatCount(metricOf(row, count) ?? 0) };
  });
  if (!hit || !miss || vital === "cls") return null;
  const cost = miss.time - hit.time;
  return (
    <Notice>
      At p75, {vital.toUpperCase()} is {formatMs(Math.abs(cost))} {cost < 0 ? "shorter" : "longer"}{" "}
      on a cache miss than on a hit (views: {miss.views} and {hit.views}).
    </Notice>
  );
}
