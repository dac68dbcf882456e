import {
  Async,
  Card,
  Empty,
  FilterChips,
  formatCount,
  Grid,
  metricOf,
  orDash,
  type Scope,
  Stat,
  Stats,
  TimeChart,
  TopCard,
  timeOf,
  useReport,
  useScope,
} from "../../kit/index.ts";
import { Events } from "./events.tsx";
import { ACTIONS, sourceLabel } from "./labels.ts";
import { countScoring, ScoreHistogram, useScores } from "./score-histogram.tsx";

const DIMENSIONS = ["source", "description", "path", "requestId"] as const;

export type EventScope = Scope<(typeof DIMENSIONS)[number]>;

export function Activity() {
  const scope = useScope("firewall", DIMENSIONS);
  const scores = useScores();
  const totals = useReport(scope, { metrics: ["events", "blocked"] }).data?.rows[0];
  const ranking = { scope, metric: "events", total: metricOf(totals, "events") };
  const scoring = (most: number) => scores.data && countScoring(scores.data.rows, 1, most);
  return (
    <>
      <FilterChips filters={scope.filters} />
      <Stats>
        <Stat label="Requests scored" value={orDash(scoring(99), formatCount)} />
        <Stat label="Attacks" value={orDash(scoring(20), formatCount)} hint="Score 20 or less" />
        <Stat label="Events" value={orDash(metricOf(totals, "events"), formatCount)} />
        <Stat label="Blocked" value={orDash(metricOf(totals, "blocked"), formatCount)} />
      </Stats>
      <Grid>
        <ScoreHistogram scores={scores} />
        <EventsOverTime scope={scope} />
      </Grid>
      <Grid columns={3}>
        <TopCard {...ranking} title="Sources" by="source" label={sourceLabel} />
        <TopCard {...ranking} title="Rules" by="description" />
        <TopCard {...ranking} title="Paths" by="path" />
      </Grid>
      <Events scope={scope} />
    </>
  );
}

function EventsOverTime({ scope }: { scope: EventScope }) {
  const report = useReport(scope, {
    metrics: ["events", "blocked", "challenged"],
    interval: "auto",
  });
  return (
    <Card title="Events over time" description="Each match of a rule or a limit is one event.">
      <Async of={report}>
        {({ rows }) => {
          if (!rows.some((row) => row.events)) return <Empty title="No events in this period" />;
          const blocked = rows.map((row) => metricOf(row, "blocked") ?? 0);
          const challenged = rows.map((row) => metricOf(row, "challenged") ?? 0);
          const passed = rows.map(
            (row) => Number(row.events) - Number(row.blocked) - Number(row.challenged),
          );
          return (
            <TimeChart
              label="Firewall events over time"
              times={rows.map(timeOf)}
              series={[
                { label: "Blocked", values: blocked, color: ACTIONS.block.color },
                { label: "Challenged", values: challenged, color: ACTIONS.challenge.color },
                { label: "Logged or skipped", values: passed, color: ACTIONS.log.color },
              ]}
            />
          );
        }}
      </Async>
    </Card>
  );
}
