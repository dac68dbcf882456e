import type { Report } from "@selvedge/analytics";
import type { AlertsStatus } from "@selvedge/contract/analytics";
import {
  Button,
  ErrorNotice,
  formatCount,
  may,
  metricOf,
  Notice,
  REFRESH_MS,
  type ReportRow,
  type Resource,
  totalOf,
  useAction,
  useResource,
  zoneApi,
} from "../../kit/index.ts";
import { UNITS } from "./view.ts";

/** The origin is judged by at least this many of the latest requests to it, if there are so many. */
const LATEST_ATTEMPTS = 20;
const FAILING_SHARE = 0.05;
const DEVELOPMENT_MODE = "/settings/development_mode";

/** What is wrong now, whatever period and filters the page shows. */
export interface Trouble {
  isDevelopmentMode: boolean;
  /** Says how the origin is failing, if it is. */
  originFailure: string | undefined;
  alerts: AlertsStatus;
  /** The latest requests, and those of them that the origin failed. */
  requests: number;
  failed: number;
}

export const isTroubled = (trouble: Trouble) =>
  trouble.isDevelopmentMode || trouble.originFailure !== undefined;

/** An average would be late to see an outage, and late to see its end. `rows` are newest first. */
function latestFailure(rows: ReportRow[]): string | undefined {
  const attempts = rows.filter((row) => metricOf(row, "originAttempts"));
  const seconds = [...Map.groupBy(attempts, ({ time }) => time).values()];
  if (totalOf(seconds[0] ?? [], "originErrors") === 0) return undefined;
  let [asked, failed] = [0, 0];
  for (const second of seconds) {
    if (asked >= LATEST_ATTEMPTS) break;
    asked += totalOf(second, "originAttempts");
    failed += totalOf(second, "originErrors");
  }
  if (failed < asked * FAILING_SHARE) return undefined;
  return `The origin is failing: ${formatCount(failed)} of the latest ${UNITS.requests.describe(asked)} to it got a server error or no answer.`;
}

async function loadTrouble(signal: AbortSignal): Promise<Trouble> {
  const query = {
    since: "-15m",
    interval: "1s",
    by: "cacheReason",
    metrics: "requests,originAttempts,originErrors",
    sort: "-time",
    limit: 200,
  };
  const [{ rows }, alerts, setting] = await Promise.all([
    zoneApi<Report>("/analytics/http", { query, signal }),
    zoneApi<AlertsStatus>("/alerts", { signal }),
    may("cache:read") ? zoneApi<{ value: string }>(DEVELOPMENT_MODE, { signal }) : undefined,
  ]);
  return {
    isDevelopmentMode: setting
      ? setting.value === "on"
      : rows.some((row) => row.cacheReason === "development mode"),
    originFailure:
      latestFailure(rows) ?? alerts.active.find(({ alert }) => alert === "origin_errors")?.summary,
    alerts,
    requests: totalOf(rows, "requests"),
    failed: totalOf(rows, "originErrors"),
  };
}

export const useTrouble = () => useResource(loadTrouble, [], { refreshMs: REFRESH_MS });

export function TroubleNotices({ trouble }: { trouble: Resource<Trouble> }) {
  const turnOff = useAction(async () => {
    await zoneApi(DEVELOPMENT_MODE, { method: "PATCH", body: { value: "off" } });
    trouble.reload();
  });
  const { data } = trouble;
  return (
    <>
      {data?.originFailure && (
        <Notice tone="bad">{data.originFailure} Check that it is running, and read its log.</Notice>
      )}
      {data?.isDevelopmentMode && (
        <Notice tone="warn">
          <span>Development mode is on, so every request goes to the origin.</span>
          {may("cache:write") && (
            <Button busy={turnOff.pending} onClick={turnOff.run}>
              Turn it off
            </Button>
          )}
        </Notice>
      )}
      <ErrorNotice error={turnOff.error ?? trouble.error} />
    </>
  );
}
