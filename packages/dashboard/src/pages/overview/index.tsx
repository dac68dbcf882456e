import {
  Async,
  Badge,
  Card,
  formatBytes,
  formatCount,
  formatMs,
  formatPercent,
  may,
  metricOf,
  Notice,
  orDash,
  Page,
  type ReportRow,
  Row,
  type Scope,
  Stat,
  Stats,
  type TimeRange,
  TimeRangePicker,
  useReport,
  useRoute,
  useScope,
} from "../../kit/index.ts";
import { TrafficButton } from "../../traffic/traffic-button.tsx";
import { AdviceList } from "../cache/advice.tsx";
import { isTroubled, type Trouble, TroubleNotices, useTrouble } from "../cache/advice-trouble.tsx";
import { UNITS, type View } from "../cache/view.ts";
import { AlertsCard } from "./alerts.tsx";

export function OverviewPage() {
  const scope = useScope("http", []);
  const route = useRoute();
  const trouble = useTrouble();
  const alerts = trouble.data?.alerts;
  // A failing origin has its own notice.
  const warnings = alerts?.active.filter(({ alert }) => alert !== "origin_errors");
  // This page has no filters of its own: a click on a path opens the cache page for it.
  const set = (name: string, value: string | null) => {
    const params = new URLSearchParams(route.params);
    params.set(name, value ?? "");
    location.hash = `#/cache?${params}`;
  };
  const view: View = {
    scope: { ...scope, filters: { ...scope.filters, set } },
    unit: UNITS.requests,
  };
  return (
    <Page title="Overview" actions={<TimeRangePicker />}>
      <Card title="Right now">
        {trouble.data && warnings && (
          <Verdict
            trouble={trouble.data}
            isWell={!isTroubled(trouble.data) && warnings.length === 0}
          />
        )}
        <TroubleNotices trouble={trouble} />
        {warnings?.map(({ alert, summary }) => (
          <Notice key={alert} tone="warn">
            <span>{summary}</span>
            {alert === "hit_ratio" ? (
              <a href="#/cache">See what missed</a>
            ) : (
              may("firewall:read") && <a href="#/firewall">See the events</a>
            )}
          </Notice>
        ))}
      </Card>
      <Changes scope={scope} />
      <Card
        title="What to do next"
        description="Ranked by what each fix would have saved the origin."
      >
        <AdviceList {...view} trouble={trouble.data} />
      </Card>
      {alerts && <AlertsCard webhooks={alerts.webhooks} />}
    </Page>
  );
}

function Verdict({ trouble, isWell }: { trouble: Trouble; isWell: boolean }) {
  if (isWell && trouble.requests === 0) {
    return (
      <Row>
        <Badge>Quiet</Badge>
        <span>The site has had no recent visit to judge it by.</span>
        <TrafficButton variant="primary" />
      </Row>
    );
  }
  return (
    <Row>
      <Badge tone={isWell ? "good" : "warn"}>
        {isWell ? "The site is well" : "Needs attention"}
      </Badge>
      {isWell && (
        <span>
          {formatCount(trouble.failed)} of the latest {UNITS.requests.describe(trouble.requests)}{" "}
          failed.
        </span>
      )}
    </Row>
  );
}

/** The period of the same length that ends where this one starts. */
function previous(range: TimeRange): TimeRange {
  return {
    ...range,
    key: `before ${range.key}`,
    bounds() {
      const { since, until } = range.bounds();
      const start = 2 * Date.parse(since) - Date.parse(until);
      return { since: new Date(start).toISOString(), until: since };
    },
  };
}

function useFigures(scope: Scope) {
  const totals = useReport(scope, {
    metrics: ["requests", "edgeRequests", "originBytes", "originMsP50"],
  });
  const errors = useReport(scope, { metrics: ["requests"], filter: ["status>=500"] });
  const firewall = useReport({ ...scope, dataset: "firewall" }, { metrics: ["blocked"] });
  const count = ({ data }: typeof totals, name: string) =>
    data ? (metricOf(data.rows[0], name) ?? 0) : null;
  const requests = count(totals, "requests");
  const share = (part: number | null) => (requests && part !== null ? part / requests : null);
  const figures: ReportRow = {
    requests,
    edge: share(count(totals, "edgeRequests")),
    errors: share(count(errors, "requests")),
    latency: metricOf(totals.data?.rows[0], "originMsP50"),
    originBytes: count(totals, "originBytes"),
    blocked: count(firewall, "blocked"),
  };
  return { totals, figures };
}

const FIGURES = [
  { name: "requests", label: "Requests", format: formatCount },
  { name: "edge", label: "Served by edge", format: formatPercent },
  { name: "errors", label: "Server errors", format: formatPercent },
  { name: "latency", label: "Origin latency", format: formatMs },
  { name: "originBytes", label: "Sent by origin", format: formatBytes },
  { name: "blocked", label: "Blocked", format: formatCount },
];

function changeOf(now: number | null, before: number | null, format: (value: number) => string) {
  if (now === null || before === null) return "no comparison";
  if (format(now) === format(before)) return "unchanged";
  return `${now > before ? "up" : "down"} from ${format(before)}`;
}

function Changes({ scope }: { scope: Scope }) {
  const now = useFigures(scope);
  const before = useFigures({ ...scope, range: previous(scope.range) });
  return (
    <Card title="What changed" description="Against the period of the same length before this one.">
      <Async of={now.totals}>
        {() => (
          <Stats>
            {FIGURES.map(({ name, label, format }) => {
              const value = metricOf(now.figures, name);
              const hint = changeOf(value, metricOf(before.figures, name), format);
              return <Stat key={name} label={label} value={orDash(value, format)} hint={hint} />;
            })}
          </Stats>
        )}
      </Async>
    </Card>
  );
}
