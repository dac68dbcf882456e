import "./vitals.css";
import {
  Async,
  Badge,
  Breakdown,
  Button,
  Card,
  COLORS,
  type Column,
  Empty,
  ErrorNotice,
  FilterChips,
  formatCount,
  formatCountry,
  Grid,
  MetricChart,
  metricOf,
  Notice,
  orDash,
  Page,
  type ReportRow,
  type Scope,
  Segmented,
  Stat,
  Stats,
  TimeRangePicker,
  useAction,
  useChoice,
  useReport,
  useResource,
  useScope,
  zoneApi,
} from "../../kit/index.ts";
import { MissCost } from "./miss-cost.tsx";
import { rate, VITAL_NAMES, VITALS, type Vital } from "./vitals.ts";

const DIMENSIONS = ["cacheStatus", "path", "browser", "os", "country", "device"] as const;
const QUANTILES = { P50: COLORS.indigo, P75: COLORS.amber, P95: COLORS.red };
const TOTALS = [
  "reports",
  ...VITAL_NAMES.flatMap((vital) => [`${vital}P75`, `${vital}Good`, `${vital}Poor`]),
];
const SETTING = "/settings/web_vitals";

export function VitalsPage() {
  const scope = useScope("vitals", DIMENSIONS);
  const totals = useReport(scope, { metrics: TOTALS });
  return (
    <Page
      title="Web Vitals"
      description="How your pages feel in visitors' browsers, at the 75th percentile."
      actions={<TimeRangePicker />}
    >
      <BeaconNotice />
      <FilterChips filters={scope.filters} />
      <Async of={totals}>
        {({ rows: [row] }) =>
          row?.reports ? (
            <>
              <Stats>
                {VITAL_NAMES.map((vital) => (
                  <VitalStat key={vital} vital={vital} row={row} />
                ))}
              </Stats>
              <Details scope={scope} />
            </>
          ) : (
            <Card title="Page views">
              <Empty title="No reports in this period">
                A browser reports when its visitor leaves a page or switches away from its tab.
              </Empty>
            </Card>
          )
        }
      </Async>
    </Page>
  );
}

function BeaconNotice() {
  const setting = useResource((signal) => zoneApi<{ value: string }>(SETTING, { signal }));
  const turnOn = useAction(async () => {
    await zoneApi(SETTING, { method: "PATCH", body: { value: "on" } });
    setting.reload();
  });
  if (setting.data?.value !== "off") return null;
  return (
    <>
      <Notice>
        <span>The beacon is off. It adds one small script to your pages, and sets no cookie.</span>
        <Button variant="primary" busy={turnOn.pending} onClick={turnOn.run}>
          Turn it on
        </Button>
      </Notice>
      <ErrorNotice error={turnOn.error} />
    </>
  );
}

function Shares({ vital, row }: { vital: Vital; row: ReportRow }) {
  const [good, poor] = [metricOf(row, `${vital}Good`), metricOf(row, `${vital}Poor`)];
  if (good === null || poor === null) return <>No reports</>;
  return (
    <span
      class="shares"
      style={{ "--good-share": `${good * 100}%`, "--poor-share": `${poor * 100}%` }}
    >
      {Math.round(good * 100)}% good, {Math.round(poor * 100)}% poor
    </span>
  );
}

function VitalStat({ vital, row }: { vital: Vital; row: ReportRow }) {
  const value = metricOf(row, `${vital}P75`);
  const rating = value === null ? undefined : rate(vital, value);
  return (
    <Stat
      label={VITALS[vital].name}
      value={
        <span class="row">
          {orDash(value, VITALS[vital].format)}{" "}
          {rating && <Badge tone={rating.tone}>{rating.text}</Badge>}
        </span>
      }
      hint={<Shares vital={vital} row={row} />}
    />
  );
}

function Details({ scope }: { scope: Scope<(typeof DIMENSIONS)[number]> }) {
  const [vital, setVital] = useChoice("vital", VITAL_NAMES, "lcp");
  const { name, format } = VITALS[vital];
  const series = Object.entries(QUANTILES).map(([quantile, color]) => ({
    metric: vital + quantile,
    label: quantile.toLowerCase(),
    color,
  }));
  const columns: Column<ReportRow>[] = [
    {
      header: "Views",
      end: true,
      cell: (row) => orDash(metricOf(row, `${vital}Count`), formatCount),
    },
    ...series.map(({ metric, label }) => ({
      header: label,
      end: true,
      cell: (row: ReportRow) => orDash(metricOf(row, metric), format),
    })),
    { header: "Rating", end: true, cell: (row) => <Shares vital={vital} row={row} /> },
  ];
  const metrics = [
    `${vital}Count`,
    ...series.map(({ metric }) => metric),
    `${vital}Good`,
    `${vital}Poor`,
  ];
  const table = { scope, metrics, columns };
  const options = VITAL_NAMES.map((value) => ({ value, label: value.toUpperCase() }));
  return (
    <>
      <Card
        title={name}
        actions={<Segmented label="Metric" value={vital} options={options} onChange={setVital} />}
      >
        <MetricChart scope={scope} label={`${name} over time`} series={series} format={format} />
      </Card>
      <MissCost scope={scope} vital={vital} />
      <Grid>
        <Breakdown {...table} by="cacheStatus" name="Cache status" />
        <Breakdown {...table} by="path" name="Path" />
        <Breakdown {...table} by="browser" name="Browser" />
        <Breakdown {...table} by="os" name="System" />
        <Breakdown {...table} by="country" name="Country" label={formatCountry} />
        <Breakdown {...table} by="device" name="Device" />
      </Grid>
    </>
  );
}
