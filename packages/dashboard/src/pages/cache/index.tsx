import {
  Async,
  Button,
  Card,
  Empty,
  FilterChips,
  formatBytes,
  formatMs,
  formatPercent,
  Grid,
  may,
  metricOf,
  orDash,
  Page,
  type ReportRow,
  Row,
  Segmented,
  Stat,
  Stats,
  setParams,
  TimeRangePicker,
  useChoice,
  useReport,
  useScope,
} from "../../kit/index.ts";
import { PAGE_VIEWS } from "../../traffic/browse.ts";
import { TrafficButton } from "../../traffic/traffic-button.tsx";
import { AdviceCard } from "./advice.tsx";
import { StatusByType, Timeline } from "./charts.tsx";
import { PurgeButton, PurgeForm } from "./purge.tsx";
import { Rankings } from "./rankings.tsx";
import { DIMENSIONS, otherUnit, UNITS, type View } from "./view.ts";

const TOTALS = [
  ...Object.values(UNITS).flatMap(({ all, edge, origin }) => [all, edge, origin]),
  "imageBytesSaved",
  "originMsP50",
  "originMsP95",
];

export function CachePage() {
  if (may("analytics:read")) return <Analytics />;
  return (
    <Page title="Cache">
      <Card title="Purge the cache">
        <PurgeForm />
      </Card>
    </Page>
  );
}

function Analytics() {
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
          {may("cache.purge:write") && <PurgeButton />}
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
  const other = otherUnit(unit);
  return (
    <Stats>
      <Stat
        label={unit.label}
        value={unit.format(amount(unit.all))}
        hint={other.describe(amount(other.all))}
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

const WIDEST_RANGE = { key: "21d", live: false, bounds: () => ({ since: "-21d", until: "now" }) };

function NoTraffic({ scope }: View) {
  // Imported logs, or yesterday's visits, lie outside the range that the page opens with.
  const widest = useReport({ ...scope, range: WIDEST_RANGE }, {});
  const widen = () => setParams({ range: WIDEST_RANGE.key, since: null, until: null });
  const isNarrowed = !scope.range.live || Object.keys(scope.filters.values).length > 0;
  const elsewhere = metricOf(widest.data?.rows[0], "requests");
  const wider = elsewhere ? (
    <Button onClick={widen}>
      Show the {UNITS.requests.describe(elsewhere)} of the last 21 days
    </Button>
  ) : undefined;
  return (
    <Card title="Traffic">
      {isNarrowed ? (
        <Empty title="No request matches" action={wider}>
          Remove a filter or widen the time range.
        </Empty>
      ) : (
        <Empty
          title="No requests in this period"
          action={
            <Row>
              <TrafficButton variant="primary" />
              {wider}
            </Row>
          }
        >
          Visit your site, or let this browser open {PAGE_VIEWS} of its pages as a signed-out
          visitor. Requests show up here within seconds.
        </Empty>
      )}
    </Card>
  );
}
