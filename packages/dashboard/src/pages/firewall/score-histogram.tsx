import type { Report } from "@selvedge/analytics";
import { type ChartConfiguration, Chart as ChartJs, LogarithmicScale } from "chart.js";
import {
  Async,
  Card,
  Chart,
  COLORS,
  Empty,
  formatCount,
  type ReportRow,
  type Resource,
  useReport,
  useScope,
} from "../../kit/index.ts";

ChartJs.register(LogarithmicScale);

const BIN_WIDTH = 5;
const BINS = Array.from({ length: 100 / BIN_WIDTH }, (_, bin) => ({
  from: bin * BIN_WIDTH + 1,
  to: Math.min(99, (bin + 1) * BIN_WIDTH),
}));

const CLASSES = [
  { label: "Attack", from: 1, to: 20, color: COLORS.red },
  { label: "Likely attack", from: 21, to: 50, color: COLORS.amber },
  { label: "Likely clean", from: 51, to: 80, color: COLORS.sky },
  { label: "Clean", from: 81, to: 99, color: COLORS.green },
];

/** Requests by score, whether or not a rule matched them. */
export const useScores = () =>
  useReport(useScope("http", ["path"]), { metrics: ["requests"], by: ["attackScore"], limit: 101 });

export function countScoring(rows: readonly ReportRow[], from: number, to: number): number {
  return rows
    .filter(({ attackScore }) => Number(attackScore) >= from && Number(attackScore) <= to)
    .reduce((sum, { requests }) => sum + Number(requests), 0);
}

export function ScoreHistogram({ scores }: { scores: Resource<Report> }) {
  return (
    <Card title="Attack scores" description="Requests by score, on a logarithmic scale.">
      <Async of={scores}>
        {({ rows }) =>
          countScoring(rows, 1, 99) === 0 ? (
            <Empty title="No requests in this period" />
          ) : (
            <Chart label="Requests by attack score" config={histogram(rows)} />
          )
        }
      </Async>
    </Card>
  );
}

function histogram(rows: readonly ReportRow[]): ChartConfiguration<"bar"> {
  return {
    type: "bar",
    data: {
      labels: BINS.map(({ from, to }) => `${from}–${to}`),
      datasets: CLASSES.map(({ label, from, to, color }) => ({
        label,
        backgroundColor: color,
        grouped: false,
        data: BINS.map((bin) =>
          bin.from >= from && bin.to <= to ? countScoring(rows, bin.from, bin.to) || null : null,
        ),
      })),
    },
    options: {
      scales: {
        x: { grid: { display: false }, ticks: { maxRotation: 0, autoSkipPadding: 24 } },
        // Clean requests outnumber attacks by thousands, and would flatten them on a linear scale.
        y: {
          type: "logarithmic",
          min: 0.5,
          border: { display: false },
          afterBuildTicks(axis) {
            axis.ticks = axis.ticks.filter(({ value }) => Number.isInteger(Math.log10(value)));
          },
          ticks: { callback: (value) => formatCount(Number(value)) },
        },
      },
    },
  };
}
