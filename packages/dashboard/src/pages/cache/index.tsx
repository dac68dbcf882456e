import {
  Async,
  Card,
  Empty,
  FilterChips,
  formatBytes,
  formatMs,
  formatPercent,
  Grid,
  metricOf,
  orDash,
  Page,
  type ReportRow,
  Segmented,
  Stat,
  Stats,
  TimeRangePicker,
  useChoice,
  useReport,
  useScope,
} from "../../kit/index.ts";
import { PAGE_VIEWS } from "../../traffic/browse.ts";
import { TrafficButton } from "../../traffic/traffic-button.tsx";
import { AdviceCard } from "./advice.tsx";
import { StatusByType, Timeline } from "./charts.tsx";
import { PurgeButton } from "./purge.tsx";
import { Rankings } from "./rankings.tsx";
import { DIMENSIONS, UNITS, type View } from "./view.ts";

const TOTALS = [
  ...Object.values(UNITS).flatMap(({ all, edge, origin }) => [all, edge, origin]),
  "imageBytesSaved",
  "originMsP50",
  "originMsP95",
];

export function CachePage() {
  const scope = useScope("http", DIMENSIONS);
  const [unitName, setUnitName] = useChoice("unit", ["requests", "bytes"], "requests");
  const view: View = { scope, unit: UNITS[unitName] };
  const totals = useReport(scope, { metrics: TOTALS });
  return (
    <Page
      title="Cache"
      actions={
        <>
          <Segmented
            label="Count"
            value={unitName}
            options={[
              { value: "requests", label: "Requests" },
              { value: "bytes", label: "Bytes" },
            ]}
            onChange={setUnitName}
          />
          <TimeRangePicker />
          <PurgeButton />
        </>
      }
    >
      <FilterChips filters={scope.filters} />
      <Async of={totals}>
        {({ rows: [row] }) =>
          row?.requests ? (
            <>
              <Headline {...view} totals={row} />
              <Timeline {...view} />
              <Grid>
                <AdviceCard {...view} />
                <StatusByType {...view} />
              </Grid>
              <Rankings {...view} totals={row} />
            </>
          ) : (
            <NoTraffic {...view} />
          )
        }
      </Async>
    </Page>
  );
}

function Headline({ unit, totals }: View & { totals: ReportRow }) {
  const amount = (metric: string) => metricOf(totals, metric) ?? 0;
  const share = (metric: string) => formatPercent(amount(metric) / (amount(unit.all) || 1));
  const described = (metric: string) => unit.describe(amount(metric));
  const latency = (metric: string) => orDash(metricOf(totals, metric), formatMs);
  const otherUnit = unit === UNITS.requests ? UNITS.bytes : UNITS.requests;
  return (
    <Stats>
      <Stat
        label={unit.label}
        value={unit.format(amount(unit.all))}
        hint={otherUnit.describe(amount(otherUnit.all))}
      />
      <Stat label="Served by edge" value={share(unit.edge)} hint={described(unit.edge)} />
      <Stat label="Served by origin" value={share(unit.origin)} hint={described(unit.origin)} />
      <Stat
        label="Origin latency, median"
        value={latency("originMsP50")}
        hint={`${latency("originMsP95")} at p95`}
      />
      <Stat
        label="Saved on images"
        value={formatBytes(amount("imageBytesSaved"))}
        hint="against their sources"
      />
    </Stats>
  );
}

function NoTraffic({ scope }: View) {
  const isNarrowed = !scope.range.live || Object.keys(scope.filters.values).length > 0;
  return (
    <Card title="Traffic">
      {isNarrowed ? (
        <Empty title="No request matches">Remove a filter or widen the time range.</Empty>
      ) : (
        <Empty title="No requests in this period" action={<TrafficButton variant="primary" />}>
          Visit your site, or let this browser open {PAGE_VIEWS} of its pages as a signed-out
          visitor. Requests show up here within seconds.
        </Empty>
      )}
    </Card>
  );
}
