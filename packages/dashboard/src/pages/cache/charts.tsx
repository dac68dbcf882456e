import type { Report } from "@selvedge/analytics";
import type { ChartConfiguration } from "chart.js";
import {
  ALL_ROWS,
  Async,
  Card,
  Chart,
  COLORS,
  CsvButton,
  formatMs,
  MetricChart,
  metricOf,
  type ReportQuery,
  type ReportRow,
  Segmented,
  type Series,
  setParams,
  TimeChart,
  timeAxis,
  timeOf,
  totalOf,
  useChoice,
  useReport,
} from "../../kit/index.ts";
import { TrafficButton } from "../../traffic/traffic-button.tsx";
import { STATUS_COLORS, type View } from "./view.ts";

const CONTENT_TYPES_SHOWN = 8;

/** One series per cache status that occurs, with a value for each of `keys`. */
function byStatus<Key>(
  rows: ReportRow[],
  metric: string,
  keys: Key[],
  keyOf: (row: ReportRow) => Key,
): Series[] {
  return Object.entries(STATUS_COLORS).flatMap(([status, color]) => {
    const own = rows.filter((row) => row.cacheStatus === status);
    const values = new Map(own.map((row) => [keyOf(row), metricOf(row, metric)]));
    return own.length > 0
      ? [{ label: status, color, values: keys.map((key) => values.get(key) ?? 0) }]
      : [];
  });
}

function StatusChart({ scope, unit, query }: View & { query: ReportQuery }) {
  const draw = (report: Report) => {
    const axis = timeAxis(report);
    const series = byStatus(report.rows, unit.all, axis.times, timeOf);
    return (
      <TimeChart
        label={`${unit.label} by cache status`}
        {...axis}
        series={series}
        format={unit.format}
      />
    );
  };
  return <Async of={useReport(scope, query)}>{draw}</Async>;
}

const LATENCY_SERIES = [
  { metric: "originMsP50", label: "p50", color: COLORS.indigo },
  { metric: "originMsP95", label: "p95", color: COLORS.amber },
  { metric: "originMsP99", label: "p99", color: COLORS.red },
];

export function Timeline({ scope, unit }: View) {
  const [chart, setChart] = useChoice("chart", ["status", "source", "latency"], "status");
  const sourceSeries = [
    { metric: unit.edge, label: "Edge", color: COLORS.indigo },
    { metric: unit.origin, label: "Origin", color: COLORS.amber },
  ];
  const series = chart === "latency" ? LATENCY_SERIES : sourceSeries;
  const query: ReportQuery = {
    ...(chart === "status"
      ? { metrics: [unit.all], by: ["cacheStatus"] }
      : { metrics: series.map(({ metric }) => metric) }),
    interval: "auto",
    limit: ALL_ROWS,
  };
  const title = `${chart === "latency" ? "Origin latency" : unit.label} over time`;
  return (
    <Card
      title={title}
      actions={
        <>
          <TrafficButton variant="quiet" />
          <CsvButton scope={scope} query={query} />
          <Segmented
            label="Chart"
            value={chart}
            options={[
              { value: "status", label: "Cache status" },
              { value: "source", label: "Edge or origin" },
              { value: "latency", label: "Latency" },
            ]}
            onChange={setChart}
          />
        </>
      }
    >
      {chart === "status" && <StatusChart scope={scope} unit={unit} query={query} />}
      {chart === "source" && (
        <MetricChart scope={scope} label={title} series={series} format={unit.format} kind="bar" />
      )}
      {chart === "latency" && (
        <MetricChart scope={scope} label={title} series={series} format={formatMs} />
      )}
    </Card>
  );
}

export function StatusByType({ scope, unit }: View) {
  const query = { metrics: [unit.all], by: ["contentType", "cacheStatus"], limit: ALL_ROWS };
  const report = useReport(scope, query);
  const typeOf = (row: ReportRow) => String(row.contentType);
  const sumOf = (rows: ReportRow[]) => totalOf(rows, unit.all);

  const draw = ({ rows }: Report) => {
    const types = [...Map.groupBy(rows, typeOf)]
      .sort(([, a], [, b]) => sumOf(b) - sumOf(a))
      .slice(0, CONTENT_TYPES_SHOWN)
      .map(([type]) => type);
    const series = byStatus(rows, unit.all, types, typeOf);
    const config: ChartConfiguration<"bar"> = {
      type: "bar",
      data: {
        labels: types.map((type) => type || "(none)"),
        datasets: series.map(({ label, values, color }) => ({
          label,
          data: values,
          backgroundColor: color,
          maxBarThickness: 24,
        })),
      },
      options: {
        indexAxis: "y",
        onClick: (_event, [bar]) =>
          bar &&
          setParams({
            contentType: types[bar.index] ?? null,
            cacheStatus: series[bar.datasetIndex]?.label ?? null,
          }),
        scales: {
          x: {
            stacked: true,
            ticks: {
              maxTicksLimit: 5,
              precision: 0,
              callback: (value) => unit.format(Number(value)),
            },
          },
          y: { stacked: true, grid: { display: false } },
        },
        plugins: {
          tooltip: {
            callbacks: {
              label: ({ dataset, parsed }) => `${dataset.label}: ${unit.format(parsed.x ?? 0)}`,
            },
          },
        },
      },
    };
    return <Chart label="Cache status by content type" config={config} height={300} />;
  };

  return (
    <Card title="Cache status by content type" actions={<CsvButton scope={scope} query={query} />}>
      <Async of={report}>{draw}</Async>
    </Card>
  );
}
