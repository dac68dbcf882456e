import type { AlertsStatus, TestDelivery } from "@selvedge/contract/analytics";
import { Button, Card, ErrorNotice, may, Notice, useAction, zoneApi } from "../../kit/index.ts";

export function AlertsCard({ webhooks }: Pick<AlertsStatus, "webhooks">) {
  const test = useAction(() => zoneApi<TestDelivery[]>("/alerts/test", { method: "POST" }));
  const mayTest = webhooks.length > 0 && may("analytics:write");
  return (
    <Card
      title="Alerts"
      description="For origin errors, a fall in the hit ratio and a burst of attacks."
      actions={
        mayTest && (
          <Button busy={test.pending} onClick={test.run}>
            Send a test
          </Button>
        )
      }
    >
      {webhooks.length === 0 ? (
        <p>
          Nobody is told yet. Name a webhook under <code>[alerts.webhooks]</code> in{" "}
          <code>selvedge.toml</code>.
        </p>
      ) : (
        <p>They go to {webhooks.map(({ name }) => name).join(", ")}.</p>
      )}
      {webhooks
        .filter(({ waiting }) => waiting > 0)
        .map(({ name, waiting }) => (
          <Notice key={name} tone="warn">
            {name} has not taken{" "}
            {waiting === 1 ? "its last message" : `its last ${waiting} messages`}.
          </Notice>
        ))}
      {test.result?.map(({ name, failure }) => (
        <Notice key={name} tone={failure ? "bad" : "good"}>
          {failure ? `The test did not reach ${name}: ${failure}.` : `The test reached ${name}.`}
        </Notice>
      ))}
      <ErrorNotice error={test.error} />
    </Card>
  );
}
