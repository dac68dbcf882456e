import type { Report } from "@selvedge/analytics";
import type { ChartConfiguration } from "chart.js";
import {
  Async,
  Card,
  Chart,
  COLORS,
  CsvButton,
  formatMs,
  metricOf,
  type ReportQuery,
  type ReportRow,
  Segmented,
  type Series,
  setParams,
  TimeChart,
  timeOf,
  useChoice,
  useReport,
  zoomTo,
} from "../../kit/index.ts";
import { TrafficButton } from "../../traffic/traffic-button.tsx";
import { STATUS_COLORS, type View } from "./view.ts";

const CONTENT_TYPES_SHOWN = 8;
/** Above any real number of rows: steps or content types, times nine statuses. */
const ROW_LIMIT = 5000;
const MIN_ZOOM_SECONDS = 300;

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

/** Every step of the report's period, also those in which nothing happened. */
function stepsOf({ since, until, interval = 60 }: Report): number[] {
  const step = interval * 1000;
  const first = Math.floor(Date.parse(since) / step) * step;
  const length = Math.ceil((Date.parse(until) - first) / step);
  return Array.from({ length }, (_, index) => first + index * step);
}

export function Timeline({ scope, unit }: View) {
  const [split, setSplit] = useChoice("chart", ["status", "source", "latency"], "status");
  const columns = {
    status: [],
    source: [
      { metric: unit.edge, label: "Edge", color: COLORS.indigo },
      { metric: unit.origin, label: "Origin", color: COLORS.amber },
    ],
    latency: [
      { metric: "originMsP50", label: "p50", color: COLORS.indigo },
      { metric: "originMsP95", label: "p95", color: COLORS.amber },
      { metric: "originMsP99", label: "p99", color: COLORS.red },
    ],
  }[split];
  const query: ReportQuery =
    split === "status"
      ? { metrics: [unit.all], by: ["cacheStatus"], interval: "auto", limit: ROW_LIMIT }
      : { metrics: columns.map(({ metric }) => metric), interval: "auto", limit: ROW_LIMIT };
  const report = useReport(scope, query);
  const title = split === "latency" ? "Origin latency over time" : `${unit.label} over time`;

  const draw = (data: Report) => {
    const times = stepsOf(data);
    const rowAt = new Map(data.rows.map((row) => [timeOf(row), row]));
    const series =
      split === "status"
        ? byStatus(data.rows, unit.all, times, timeOf)
        : columns.map(({ metric, ...look }) => ({
            ...look,
            values: times.map((time) => metricOf(rowAt.get(time), metric)),
          }));
    const zoom = (index: number) => {
      const [start, seconds = 0] = [times[index], data.interval];
      if (start && seconds >= MIN_ZOOM_SECONDS) zoomTo(start, start + seconds * 1000);
    };
    return (
      <TimeChart
        label={title}
        times={times}
        series={series}
        kind={split === "latency" ? "line" : "bar"}
        format={split === "latency" ? formatMs : unit.format}
        height={230}
        onSelect={zoom}
      />
    );
  };

  return (
    <Card
      title={title}
      actions={
        <>
          <TrafficButton variant="quiet" />
          <CsvButton scope={scope} query={query} />
          <Segmented
            label="Chart"
            value={split}
            options={[
              { value: "status", label: "Cache status" },
              { value: "source", label: "Edge or origin" },
              { value: "latency", label: "Latency" },
            ]}
            onChange={setSplit}
          />
        </>
      }
    >
      <Async of={report}>{draw}</Async>
    </Card>
  );
}

export function StatusByType({ scope, unit }: View) {
  const query = { metrics: [unit.all], by: ["contentType", "cacheStatus"], limit: ROW_LIMIT };
  const report = useReport(scope, query);
  const typeOf = (row: ReportRow) => String(row.contentType);
  const sumOf = (rows: ReportRow[]) =>
    rows.reduce((sum, row) => sum + (metricOf(row, unit.all) ?? 0), 0);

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
