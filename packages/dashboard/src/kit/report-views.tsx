import type { Report } from "@selvedge/analytics";
import { Card } from "./layout.tsx";
import { CsvButton, metricOf, type ReportRow, type Scope, timeOf, useReport } from "./report.tsx";
import { Async } from "./states.tsx";
import { type Column, Table } from "./tables.tsx";
import { TimeChart } from "./time-chart.tsx";
import { zoomTo } from "./time-range.tsx";

const MIN_ZOOM_SECONDS = 300;
/** Above the rows that any chart needs, so that none is cut off. */
export const ALL_ROWS = 5000;

/** A time chart's axis: every step of the period, also empty ones, and a click that zooms into one. */
export function timeAxis({ since, until, interval = 60 }: Report) {
  const step = interval * 1000;
  const first = Math.floor(Date.parse(since) / step) * step;
  const length = Math.ceil((Date.parse(until) - first) / step);
  const zoom = (index: number) => zoomTo(first + index * step, first + (index + 1) * step);
  return {
    times: Array.from({ length }, (_, index) => first + index * step),
    onSelect: interval >= MIN_ZOOM_SECONDS ? zoom : undefined,
  };
}

/** Some metrics of a scope over time. */
export function MetricChart(props: {
  scope: Scope;
  label: string;
  series: readonly { metric: string; label: string; color: string }[];
  format: (value: number) => string;
  kind?: "bar" | "line";
}) {
  const { scope, series, kind = "line", ...chart } = props;
  const report = useReport(scope, {
    metrics: series.map(({ metric }) => metric),
    interval: "auto",
    limit: ALL_ROWS,
  });
  const draw = (data: Report) => {
    const axis = timeAxis(data);
    const rowAt = new Map(data.rows.map((row) => [timeOf(row), row]));
    const lines = series.map(({ metric, ...look }) => ({
      ...look,
      values: axis.times.map((time) => metricOf(rowAt.get(time), metric)),
    }));
    return <TimeChart {...chart} {...axis} kind={kind} series={lines} />;
  };
  return <Async of={report}>{draw}</Async>;
}

/** Several metrics for each top value of a dimension. A click filters the page by that value. */
export function Breakdown<Name extends string>(props: {
  scope: Scope<Name>;
  by: Name;
  name: string;
  description?: string;
  /** The first one ranks the rows. */
  metrics: readonly string[];
  columns: readonly Column<ReportRow>[];
  label?: (key: string) => string;
}) {
  const { scope, by, name, metrics } = props;
  const report = useReport(scope, { metrics, by: [by], limit: 10 });
  const title = `By ${name.toLowerCase()}`;
  const keyCell = (row: ReportRow) => {
    const key = String(row[by] ?? "");
    return (
      <button type="button" class="link" onClick={() => scope.filters.set(by, key)}>
        {key ? (props.label?.(key) ?? key) : "(unknown)"}
      </button>
    );
  };
  return (
    <Card
      title={title}
      description={props.description}
      actions={<CsvButton scope={scope} query={{ metrics, by: [by], limit: ALL_ROWS }} />}
    >
      <Async of={report}>
        {({ rows }) => (
          <Table
            label={title}
            rows={rows}
            columns={[{ header: name, wide: true, cell: keyCell }, ...props.columns]}
          />
        )}
      </Async>
    </Card>
  );
}
