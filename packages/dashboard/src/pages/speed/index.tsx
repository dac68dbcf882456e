import type { Report } from "@selvedge/analytics";
import {
  Async,
  Breakdown,
  Card,
  COLORS,
  type Column,
  Empty,
  FilterChips,
  formatBitrate,
  formatCount,
  formatCountry,
  formatMs,
  formatTime,
  Grid,
  MetricChart,
  metricOf,
  orDash,
  Page,
  type ReportRow,
  type Scope,
  Stat,
  Stats,
  Table,
  TimeRangePicker,
  timeOf,
  useAnalytics,
  useReport,
  useScope,
} from "../../kit/index.ts";

const DIMENSIONS = ["country", "network", "colo", "client"] as const;
const FIGURES = [
  { field: "downloadBps", header: "Download", format: formatBitrate },
  { field: "uploadBps", header: "Upload", format: formatBitrate },
  { field: "latencyMs", header: "Latency", format: formatMs },
  { field: "jitterMs", header: "Jitter", format: formatMs },
];
const MEDIANS = ["tests", ...FIGURES.map(({ field }) => `${field}P50`)];

const figureColumns = (suffix: string): Column<ReportRow>[] =>
  FIGURES.map(({ field, header, format }) => ({
    header,
    end: true,
    cell: (row) => orDash(metricOf(row, field + suffix), format),
  }));

const MEDIAN_COLUMNS: Column<ReportRow>[] = [
  { header: "Tests", end: true, cell: (row) => orDash(metricOf(row, "tests"), formatCount) },
  ...figureColumns("P50"),
];

const RunTest = () => (
  <a class="button" href="/_edge/speed" target="_blank" rel="noopener">
    Run a speed test
  </a>
);

export function SpeedPage() {
  const scope = useScope("speed", DIMENSIONS);
  const totals = useReport(scope, { metrics: MEDIANS });
  const breakdown = { scope, metrics: MEDIANS, columns: MEDIAN_COLUMNS };
  return (
    <Page
      title="Speed tests"
      description="What visitors measured between themselves and your edge. Figures are medians."
      actions={
        <>
          <TimeRangePicker />
          <RunTest />
        </>
      }
    >
      <FilterChips filters={scope.filters} />
      <Async of={totals}>
        {({ rows: [row] }) =>
          row?.tests ? (
            <>
              <Stats>
                {MEDIAN_COLUMNS.map(({ header, cell }) => (
                  <Stat key={header} label={header} value={cell(row, 0)} />
                ))}
              </Stats>
              <Grid>
                <Card title="Rate over time">
                  <MetricChart
                    scope={scope}
                    label="Rate over time"
                    format={formatBitrate}
                    series={[
                      { metric: "downloadBpsP50", label: "Download", color: COLORS.indigo },
                      { metric: "uploadBpsP50", label: "Upload", color: COLORS.orange },
                    ]}
                  />
                </Card>
                <Card title="Latency over time">
                  <MetricChart
                    scope={scope}
                    label="Latency over time"
                    format={formatMs}
                    series={[
                      { metric: "latencyMsP50", label: "Idle", color: COLORS.green },
                      {
                        metric: "downloadLatencyMsP50",
                        label: "Downloading",
                        color: COLORS.indigo,
                      },
                      { metric: "uploadLatencyMsP50", label: "Uploading", color: COLORS.orange },
                    ]}
                  />
                </Card>
              </Grid>
              <Breakdown {...breakdown} by="country" name="Country" label={formatCountry} />
              <Breakdown {...breakdown} by="network" name="Network" />
              <LatestTests scope={scope} />
            </>
          ) : (
            <Card title="Results">
              <Empty title="No speed tests in this period">
                Anyone can run one at /_edge/speed, or with the command line's speed command.
              </Empty>
            </Card>
          )
        }
      </Async>
    </Page>
  );
}

function LatestTests({ scope }: { scope: Scope }) {
  const events = useAnalytics<Report>(scope, "speed/events", { limit: 20 });
  const columns: Column<ReportRow>[] = [
    { header: "Time", cell: (row) => formatTime(timeOf(row)) },
    { header: "Client", cell: (row) => (row.client === "browser" ? row.browser : row.client) },
    { header: "Country", cell: (row) => formatCountry(String(row.country)) || "–" },
    { header: "Network", cell: (row) => row.network || "–" },
    ...figureColumns(""),
  ];
  return (
    <Card title="Latest tests">
      <Async of={events}>
        {({ rows }) => <Table label="Latest tests" rows={rows} columns={columns} />}
      </Async>
    </Card>
  );
}
