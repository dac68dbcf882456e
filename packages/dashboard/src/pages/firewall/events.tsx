import type { Report } from "@selvedge/analytics";
import { Info } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  Async,
  Badge,
  Button,
  Card,
  Empty,
  formatTime,
  type ReportRow,
  Row,
  Table,
  type TimeRange,
  timeOf,
  useAnalytics,
} from "../../kit/index.ts";
import type { EventScope } from "./activity.tsx";
import { EventDialog } from "./event-dialog.tsx";
import { ACTIONS, sourceLabel } from "./labels.ts";

const FIRST_EVENTS = 50;
const MAX_EVENTS = 3200;

/** Whoever has a request's ID need not know when it was made. */
const ANY_TIME: TimeRange = {
  key: "any",
  live: true,
  bounds: () => ({
    since: new Date(0).toISOString(),
    until: new Date(Date.now() + 60_000).toISOString(),
  }),
};

export function Events({ scope }: { scope: EventScope }) {
  const [limit, setLimit] = useState(FIRST_EVENTS);
  const { requestId = "" } = scope.filters.values;
  const range = requestId ? ANY_TIME : scope.range;
  const events = useAnalytics<Report>({ ...scope, range }, "firewall/events", { limit });
  const [opened, open] = useState<ReportRow>();
  const search = (
    <div class="field">
      <input
        // A controlled value would wipe what is being typed at each refresh.
        key={requestId}
        type="search"
        aria-label="Find a request ID"
        placeholder="Find a request ID"
        defaultValue={requestId}
        onChange={(event) =>
          scope.filters.set("requestId", event.currentTarget.value.trim() || null)
        }
      />
    </div>
  );
  return (
    <Card title="Latest events" actions={search}>
      <Async of={events}>
        {({ rows }) => (
          <Table
            label="Firewall events"
            rows={rows}
            empty={<Empty title="No events">Attacks and rule matches appear here.</Empty>}
            columns={[
              { header: "Time", cell: (row) => formatTime(timeOf(row)) },
              { header: "Action", cell: (row) => <ActionBadge action={String(row.action)} /> },
              {
                header: "Rule",
                wide: true,
                cell: (row) => row.description || sourceLabel(String(row.source)),
              },
              {
                header: "Request",
                wide: true,
                cell: (row) => <code class="firewall-code">{`${row.method} ${row.path}`}</code>,
              },
              ...(rows.some((row) => row.clientIp)
                ? [{ header: "Sender", cell: (row: ReportRow) => row.clientIp }]
                : []),
              { header: "Score", end: true, cell: (row) => row.attackScore || "–" },
              {
                header: "Details",
                end: true,
                cell: (row) => (
                  <Button variant="quiet" icon={Info} label="Details" onClick={() => open(row)} />
                ),
              },
            ]}
          />
        )}
      </Async>
      {events.data?.truncated && (
        <Row>
          {limit < MAX_EVENTS ? (
            <Button busy={events.loading} onClick={() => setLimit(limit * 2)}>
              Show more
            </Button>
          ) : (
            <p class="muted">For earlier events, zoom into the chart.</p>
          )}
        </Row>
      )}
      {opened && <EventDialog event={opened} onClose={() => open(undefined)} />}
    </Card>
  );
}

export function ActionBadge({ action }: { action: string }) {
  const known = Object.entries(ACTIONS).find(([name]) => name === action)?.[1];
  return <Badge tone={known?.tone}>{known?.label ?? action}</Badge>;
}
