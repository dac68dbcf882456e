import type { AuditedRequest } from "@selvedge/contract/agents";
import { useState } from "preact/hooks";
import {
  Async,
  apiFetch,
  Badge,
  Button,
  Card,
  type Column,
  Dialog,
  Empty,
  formatMs,
  formatTime,
  Row,
  Table,
  useParam,
  useResource,
} from "../../kit/index.ts";

interface Execution {
  id: number;
  time: string;
  caller: { name: string };
  code: string;
  dry_run: boolean;
  duration_ms: number;
  finished: boolean;
  failed: boolean;
  requests: AuditedRequest[];
}

interface LogPage {
  result: Execution[];
  result_info: { cursor?: string };
}

const SHOWN_CODE = 80;

async function loadPage(cursor: string | undefined, signal: AbortSignal): Promise<LogPage> {
  return (await apiFetch("/audit/executions", { query: { cursor, per_page: 25 }, signal })).json();
}

export function AuditLog() {
  const [cursor, setCursor] = useParam("before");
  const page = useResource((signal) => loadPage(cursor || undefined, signal), [cursor]);
  const [opened, setOpened] = useState<Execution>();
  const columns: Column<Execution>[] = [
    {
      header: "Caller",
      wide: true,
      cell: ({ caller, time }) => (
        <>
          <bdi>{caller.name}</bdi>
          <div class="muted">{formatTime(time)}</div>
        </>
      ),
    },
    { header: "Code", wide: true, cell: ({ code }) => <code>{startOf(code)}</code> },
    { header: "Result", cell: (execution) => <Result {...execution} /> },
    { header: "Requests", end: true, cell: ({ requests }) => requests.length },
    {
      header: "Writes sent",
      end: true,
      cell: ({ requests }) => requests.filter(isSentWrite).length,
    },
    { header: "Took", end: true, cell: ({ duration_ms }) => formatMs(duration_ms) },
    {
      header: "Details",
      end: true,
      cell: (row) => <Button onClick={() => setOpened(row)}>View</Button>,
    },
  ];
  const empty = (
    <Empty title="No agent has run anything">Each call of execute is listed here.</Empty>
  );
  return (
    <Card
      title="Audit log"
      description="What agents ran in the last 30 days."
      actions={<Button onClick={page.reload}>Refresh</Button>}
    >
      <Async of={page}>
        {({ result, result_info: { cursor: older } }) => (
          <>
            <Table
              label="Audit log"
              rows={result}
              rowKey={({ id }) => String(id)}
              columns={columns}
              empty={empty}
            />
            <Row>
              {cursor && <Button onClick={() => setCursor("")}>Newest</Button>}
              {older && <Button onClick={() => setCursor(older)}>Older</Button>}
            </Row>
          </>
        )}
      </Async>
      {opened && <Details execution={opened} onClose={() => setOpened(undefined)} />}
    </Card>
  );
}

/** Nearly every script begins the same way, which tells none apart. */
function startOf(code: string): string {
  const body = code.replace(/^\s*async\s*\(\)\s*=>\s*\{?/, "").replace(/\s+/g, " ");
  return body.length > SHOWN_CODE ? `${body.slice(0, SHOWN_CODE)}…` : body;
}

function isSentWrite({ write, outcome }: AuditedRequest): boolean {
  return write && (outcome === "answered" || outcome === "unanswered");
}

function Result({ finished, failed, dry_run, requests }: Execution) {
  if (!finished) return <Badge tone="warn">unfinished</Badge>;
  if (requests.some(({ outcome }) => outcome === "held")) return <Badge tone="warn">paused</Badge>;
  if (failed) return <Badge tone="bad">failed</Badge>;
  return dry_run ? <Badge>dry run</Badge> : <Badge tone="good">done</Badge>;
}

const REQUEST_COLUMNS: Column<AuditedRequest>[] = [
  { header: "To", cell: ({ target }) => target },
  { header: "Request", wide: true, cell: ({ method, path }) => <code>{`${method} ${path}`}</code> },
  {
    header: "Status",
    end: true,
    cell: ({ status, outcome }) => (outcome === "answered" ? status : outcome),
  },
];

function Details({ execution, onClose }: { execution: Execution; onClose: () => void }) {
  return (
    <Dialog title={`Run at ${formatTime(execution.time)}`} onClose={onClose}>
      <pre>{execution.code}</pre>
      <Table
        label="Requests"
        rows={execution.requests}
        columns={REQUEST_COLUMNS}
        empty={<Empty title="It made no requests" />}
      />
    </Dialog>
  );
}
