import type { Report } from "@selvedge/analytics";
import {
  Button,
  ErrorNotice,
  formatCount,
  may,
  metricOf,
  Notice,
  REFRESH_MS,
  type Resource,
  useAction,
  useResource,
  zoneApi,
} from "../../kit/index.ts";
import { UNITS } from "./view.ts";

const RECENT_MINUTES = 15;
/** The share of the origin's requests that must fail for it to count as failing. */
const FAILING_SHARE = 0.05;
const DEVELOPMENT_MODE = "/settings/development_mode";

/** What is wrong now, whatever period and filters the page shows. */
export interface Trouble {
  isDevelopmentMode: boolean;
  isOriginFailing: boolean;
  /** Of the recent requests: all, those that needed the origin, and those that it failed. */
  requests: number;
  asked: number;
  failed: number;
}

export const isTroubled = (trouble: Trouble) =>
  trouble.isDevelopmentMode || trouble.isOriginFailing;

async function loadTrouble(signal: AbortSignal): Promise<Trouble> {
  const query = {
    since: `-${RECENT_MINUTES}m`,
    by: "cacheReason",
    metrics: "requests,originAttempts,originErrors",
  };
  const [{ rows }, setting] = await Promise.all([
    zoneApi<Report>("/analytics/http", { query, signal }),
    may("cache:read") ? zoneApi<{ value: string }>(DEVELOPMENT_MODE, { signal }) : undefined,
  ]);
  const count = (metric: string) =>
    rows.reduce((sum, row) => sum + (metricOf(row, metric) ?? 0), 0);
  const asked = count("originAttempts");
  const failed = count("originErrors");
  return {
    isDevelopmentMode: setting
      ? setting.value === "on"
      : rows.some((row) => row.cacheReason === "development mode"),
    isOriginFailing: failed > 0 && failed >= asked * FAILING_SHARE,
    requests: count("requests"),
    asked,
    failed,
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
      {data?.isOriginFailing && (
        <Notice tone="bad">
          The origin is failing: {formatCount(data.failed)} of the{" "}
          {UNITS.requests.describe(data.asked)} that needed it in the last {RECENT_MINUTES} minutes
          got a server error or no answer. Check that it is running, and read its log.
        </Notice>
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
