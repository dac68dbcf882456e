import { DETAILS_HOURS, type Decided, type Decision } from "@selvedge/contract/firewall";
import { useState } from "preact/hooks";
import {
  Async,
  Button,
  Dialog,
  ErrorNotice,
  formatTime,
  humanize,
  may,
  Notice,
  type ReportRow,
  Row,
  timeOf,
  useAction,
  useResource,
  useSetting,
  zoneApi,
} from "../../kit/index.ts";
import { Facts } from "./facts.tsx";
import { TrafficPreview } from "./preview.tsx";

export function EventDialog({ event, onClose }: { event: ReportRow; onClose: () => void }) {
  const [decision, decide] = useState<Decision>();
  const { time, clientIp, excerpt, attackSource, method, path, ...rest } = event;
  const foremost = [
    ["Request", `${method} ${path}`],
    ["Time", formatTime(timeOf(event))],
    ["Sender", clientIp],
    ["Field that scored", attackSource],
    ["Text that scored", excerpt],
  ] as const;
  const others = Object.entries(rest).map(([name, value]) => [humanize(name), value] as const);
  return (
    <Dialog title="Firewall event" onClose={onClose}>
      <Facts entries={present(foremost)} />
      {!clientIp && <MissingDetails />}
      {decision ? (
        <Proposal
          requestId={String(event.requestId)}
          decision={decision}
          onCancel={() => decide(undefined)}
        />
      ) : (
        may("firewall:write") && (
          <Row>
            <Button disabled={!clientIp} onClick={() => decide("block_sender")}>
              Block sender
            </Button>
            <Button onClick={() => decide("block_requests")}>Block such requests</Button>
            {attackSource && (
              <Button onClick={() => decide("except_field")}>Allow this field here</Button>
            )}
          </Row>
        )
      )}
      <details>
        <summary>All fields</summary>
        <Facts entries={present(others)} />
      </details>
    </Dialog>
  );
}

function present(entries: readonly (readonly [string, unknown])[]) {
  return entries.flatMap(([name, value]) => (value ? [[name, String(value)] as const] : []));
}

function MissingDetails() {
  const setting = useSetting<string>("firewall_event_details", "firewall");
  if (!setting.value) return null;
  if (setting.value === "on") {
    return (
      <Notice tone="neutral">
        New events show their sender and the text that scored, for {DETAILS_HOURS} hours.
      </Notice>
    );
  }
  return (
    <>
      <Notice>
        <span>
          The sender and the text that scored were not recorded. They can be, for {DETAILS_HOURS}{" "}
          hours, with passwords, tokens and cookies masked.
        </span>
        {setting.mayWrite && (
          <Button busy={setting.isSaving} onClick={() => setting.set("on")}>
            Record details
          </Button>
        )}
      </Notice>
      <ErrorNotice error={setting.error} />
    </>
  );
}

/** Shows the rule that a decision would make, and makes it. The API adds the same rule only once. */
function Proposal(props: { requestId: string; decision: Decision; onCancel: () => void }) {
  const { requestId, decision, onCancel } = props;
  const send = (dry_run: boolean) =>
    zoneApi<Decided>(`/waf/events/${requestId}/decisions`, {
      query: { dry_run },
      body: { decision },
    });
  const proposal = useResource(() => send(true), [decision]);
  const apply = useAction(() => send(false));
  if (apply.result) return <Notice tone="good">Done. {apply.result.summary}</Notice>;
  return (
    <section class="stack firewall-proposal" aria-label="Proposed rule">
      <Async of={proposal}>
        {({ summary, rule }) => (
          <>
            <strong>{summary}</strong>
            <code class="firewall-code">{rule.expression}</code>
            {decision === "block_requests" && <TrafficPreview expression={rule.expression} />}
          </>
        )}
      </Async>
      <ErrorNotice error={apply.error} />
      <Row>
        <Button
          variant="primary"
          disabled={!proposal.data}
          busy={apply.pending}
          onClick={apply.run}
        >
          Apply
        </Button>
        <Button onClick={onCancel}>Cancel</Button>
      </Row>
    </section>
  );
}
