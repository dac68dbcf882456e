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
  useChoice,
  useReport,
  useScope,
  useSetting,
  type ZoneSetting,
} from "../../kit/index.ts";
import { MissCost } from "./miss-cost.tsx";
import { SlowestPaths } from "./slowest-paths.tsx";
import { rate, VITAL_NAMES, VITAL_OPTIONS, VITALS, type Vital } from "./vitals.ts";

const DIMENSIONS = ["cacheStatus", "path", "browser", "os", "country", "device"] as const;
const QUANTILES = { P50: COLORS.indigo, P75: COLORS.amber, P95: COLORS.red };
const TOTALS = [
  "reports",
  ...VITAL_NAMES.flatMap((vital) => [`${vital}P75`, `${vital}Good`, `${vital}Poor`]),
];

export function VitalsPage() {
  const scope = useScope("vitals", DIMENSIONS);
  const totals = useReport(scope, { metrics: TOTALS });
  const beacon = useSetting<string>("web_vitals", "speed");
  return (
    <Page
      title="Web Vitals"
      description="How your pages feel in visitors' browsers, at the 75th percentile."
      actions={
        <>
          {beacon.value === "on" && beacon.mayWrite && (
            <Button busy={beacon.isSaving} onClick={() => beacon.set("off")}>
              Turn the beacon off
            </Button>
          )}
          <TimeRangePicker />
        </>
      }
    >
      <BeaconNotice beacon={beacon} />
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

function BeaconNotice({ beacon }: { beacon: ZoneSetting<string> }) {
  return (
    <>
      {beacon.value === "off" && (
        <Notice>
          <span>
            The beacon is off. It adds one small script to your pages, and sets no cookie.
          </span>
          {beacon.mayWrite && (
            <Button variant="primary" busy={beacon.isSaving} onClick={() => beacon.set("on")}>
              Turn it on
            </Button>
          )}
        </Notice>
      )}
      <ErrorNotice error={beacon.error} />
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
  return (
    <>
      <Card
        title={name}
        actions={
          <Segmented label="Metric" value={vital} options={VITAL_OPTIONS} onChange={setVital} />
        }
      >
        <MetricChart scope={scope} label={`${name} over time`} series={series} format={format} />
      </Card>
      <SlowestPaths scope={scope} vital={vital} onSort={setVital} />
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
