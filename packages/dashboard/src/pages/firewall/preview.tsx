import type { Preview } from "@selvedge/contract/firewall";
import { Async, formatCount, Notice, Table, useResource, zoneApi } from "../../kit/index.ts";

const TYPING_PAUSE_MS = 400;
const SHOWN_EXAMPLES = 5;

/** What a valid expression would have matched in the last day's traffic. */
export function TrafficPreview({ expression }: { expression: string }) {
  const preview = useResource(
    async (signal) => {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      return zoneApi<Preview>("/waf/preview", { body: { expression }, signal });
    },
    [expression],
  );
  return (
    <Async of={preview}>
      {({ requests, matched, undecided, unrecorded, examples }) => (
        <>
          <p>
            In the last 24 hours it would have matched{" "}
            <strong>
              {formatCount(matched)} of {formatCount(requests)}
            </strong>{" "}
            requests{undecided > 0 && `, and perhaps ${formatCount(undecided)} more`}.
          </p>
          {unrecorded.length > 0 && (
            <Notice tone="warn">Not recorded, so not checked: {unrecorded.join(", ")}</Notice>
          )}
          {examples.length > 0 && (
            <Table
              label="Requests that it would have matched"
              rows={examples.slice(0, SHOWN_EXAMPLES)}
              columns={[
                {
                  header: "Request",
                  wide: true,
                  cell: (row) => <code class="firewall-code">{`${row.method} ${row.path}`}</code>,
                },
                { header: "Status", end: true, cell: (row) => row.status },
                { header: "Times", end: true, cell: (row) => formatCount(row.requests) },
              ]}
            />
          )}
        </>
      )}
    </Async>
  );
}
