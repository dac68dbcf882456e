import { Segmented } from "./buttons.tsx";
import { Chip } from "./filters.tsx";
import { formatTime } from "./format.ts";
import { setParams, useChoice, useRoute } from "./url-state.ts";

const PRESET_MINUTES = { "5m": 5, "30m": 30, "6h": 360, "24h": 1440, "7d": 10_080, "21d": 30_240 };
const PRESETS = Object.keys(PRESET_MINUTES) as (keyof typeof PRESET_MINUTES)[];
const MINUTE_MS = 60_000;

export interface TimeRange {
  /** Changes when the person picks another range: use it as a `useResource` key. */
  key: string;
  /** True for a range that follows the clock, such as a preset. */
  live: boolean;
  /** ISO times. Call it inside the loader, so that each refresh moves a live range along. */
  bounds(): { since: string; until: string };
}

const iso = (time: number) => new Date(time).toISOString();

/** The range in the URL: `range=24h`, or `since` and `until`. */
export function useTimeRange(): TimeRange {
  const { params } = useRoute();
  const [preset] = useChoice("range", PRESETS, "30m");
  const since = Date.parse(params.get("since") ?? "");
  const until = Date.parse(params.get("until") ?? "");
  if (since < until) {
    const fixed = { since: iso(since), until: iso(until) };
    return { key: `${since}/${until}`, live: false, bounds: () => fixed };
  }
  return {
    key: preset,
    live: true,
    bounds() {
      const end = (Math.floor(Date.now() / MINUTE_MS) + 1) * MINUTE_MS;
      return { since: iso(end - PRESET_MINUTES[preset] * MINUTE_MS), until: iso(end) };
    },
  };
}

export const zoomTo = (since: number, until: number) =>
  setParams({ since: iso(since), until: iso(until) });

export function TimeRangePicker() {
  const range = useTimeRange();
  if (range.live) {
    const pick = (preset: string) => setParams({ range: preset, since: null, until: null });
    return <Segmented label="Time range" value={range.key} options={PRESETS} onChange={pick} />;
  }
  const { since, until } = range.bounds();
  return (
    <Chip
      text={`${formatTime(since)} to ${formatTime(until)}`}
      onRemove={() => setParams({ since: null, until: null })}
    />
  );
}
