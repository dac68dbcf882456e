import { showRequest } from "@selvedge/codemode/approvals";
import {
  Async,
  api,
  Button,
  Card,
  Empty,
  ErrorNotice,
  formatTime,
  Row,
  Stack,
  useAction,
  useResource,
} from "../../kit/index.ts";

interface Approval {
  id: string;
  caller: { name: string };
  asked_on: string;
  target: string;
  method: string;
  url: string;
  headers: Record<string, string>;
  body: string | null;
}

const REFRESH_MS = 3000;

export function Approvals() {
  const waiting = useResource((signal) => api<Approval[]>("/approvals", { signal }), [], {
    refreshMs: REFRESH_MS,
  });
  return (
    <Card
      title="Waiting for approval"
      description="An approval covers that very request, once. Tell the agent to go on afterwards."
    >
      <Async of={waiting}>
        {(all) => (
          <Stack>
            {all.length === 0 && <Empty title="Nothing is waiting" />}
            {all.map((one) => (
              <Request key={one.id} approval={one} onDecided={waiting.reload} />
            ))}
          </Stack>
        )}
      </Async>
    </Card>
  );
}

function Request({ approval, onDecided }: { approval: Approval; onDecided(): void }) {
  const { id, caller, asked_on, target, method, url } = approval;
  const decide = useAction((approve: boolean) =>
    api(`/approvals/${id}`, { body: { approve } }).then(onDecided),
  );
  return (
    <article class="approval" aria-label={`${method} ${url}`}>
      <p>
        <strong>
          <bdi>{caller.name}</bdi>
        </strong>{" "}
        to {target} <span class="muted">{formatTime(asked_on)}</span>
      </p>
      <pre>{showRequest(approval)}</pre>
      <ErrorNotice error={decide.error} />
      <Row>
        <Button variant="primary" busy={decide.pending} onClick={() => decide.run(true)}>
          Approve
        </Button>
        <Button onClick={() => decide.run(false)}>Decline</Button>
      </Row>
    </article>
  );
}
