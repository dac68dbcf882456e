import type { ChartConfiguration } from "chart.js";
import { Chart, COLORS } from "./chart.tsx";
import { formatCount, formatTime } from "./format.ts";

export interface Series {
  label: string;
  /** One value for each of the chart's times; null leaves a gap. */
  values: (number | null)[];
  color?: string;
}

const SHORT_SPAN_MS = 900_000;
const DAY_MS = 86_400_000;
const PALETTE = Object.values(COLORS);

function tickFormat(spanMs: number): Intl.DateTimeFormatOptions {
  if (spanMs > 3 * DAY_MS) return { month: "short", day: "numeric" };
  const time = { hour: "2-digit", minute: "2-digit", hourCycle: "h23" } as const;
  if (spanMs < SHORT_SPAN_MS) return { ...time, second: "2-digit" };
  return spanMs > DAY_MS ? { weekday: "short", ...time } : time;
}

/** Stacked bars (for counts) or lines (for quantiles) over evenly spaced times, in epoch ms. */
export function TimeChart(props: {
  label: string;
  times: readonly number[];
  series: readonly Series[];
  kind?: "bar" | "line";
  format?: (value: number) => string;
  height?: number;
  /** Called with the index of the time that was clicked. */
  onSelect?: (index: number) => void;
}) {
  const { times, kind = "bar", format = formatCount, onSelect } = props;
  const stacked = kind === "bar";
  const tick = new Intl.DateTimeFormat(
    undefined,
    tickFormat((times.at(-1) ?? 0) - (times[0] ?? 0)),
  );
  const config: ChartConfiguration<"bar" | "line"> = {
    type: kind,
    data: {
      labels: times.map((time) => tick.format(time)),
      datasets: props.series.map(({ label, values, color }, index) => ({
        label,
        data: values,
        backgroundColor: color ?? PALETTE[index % PALETTE.length],
        borderColor: color ?? PALETTE[index % PALETTE.length],
        borderWidth: stacked ? 0 : 2,
      })),
    },
    options: {
      interaction: { mode: "index", intersect: false },
      onClick: (_event, [element]) => element && onSelect?.(element.index),
      datasets: {
        bar: { categoryPercentage: 0.92, maxBarThickness: 48 },
        line: { pointRadius: 2, spanGaps: true },
      },
      scales: {
        x: { stacked, grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 48 } },
        y: {
          stacked,
          beginAtZero: true,
          border: { display: false },
          ticks: {
            maxTicksLimit: 5,
            precision: stacked ? 0 : undefined,
            callback: (value) => format(Number(value)),
          },
        },
      },
      plugins: {
        tooltip: {
          filter: ({ parsed }) => (stacked ? Boolean(parsed.y) : parsed.y !== null),
          callbacks: {
            title: ([item]) => item && formatTime(times[item.dataIndex] ?? 0),
            label: ({ dataset, parsed }) => `${dataset.label}: ${format(parsed.y ?? 0)}`,
          },
        },
      },
    },
  };
  return <Chart label={props.label} config={config} height={props.height} />;
}
