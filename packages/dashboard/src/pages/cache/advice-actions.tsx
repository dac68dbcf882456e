import type { Advice, AdviceAction } from "@selvedge/analytics";
import {
  apiFetch,
  Badge,
  Button,
  ErrorNotice,
  formatPercent,
  metricOf,
  Row,
  refreshReports,
  type Scope,
  Stack,
  useAction,
  useReport,
} from "../../kit/index.ts";
import { createStore, useStore } from "../../kit/store.ts";
import { UNITS } from "./view.ts";

interface Applied {
  advice: Advice;
  undo: AdviceAction[];
  /** The start of the period that the advice came from, and when it was applied. */
  since: string;
  at: string;
}

// In memory only: the site's scripts share this origin's storage, and could plant calls there.
const applied = createStore<readonly Applied[]>([]);

const send = ({ method, path, body, if_match }: AdviceAction) =>
  apiFetch(path, { method, body, ifMatch: if_match });

async function apply(advice: Advice, since: string): Promise<void> {
  const tags = new Map<string, string | undefined>();
  for (const action of advice.actions) {
    const { headers } = await send(action);
    if (action.if_match) tags.set(action.path, headers.get("etag") ?? undefined);
  }
  const undo = advice.undo.map((call) => ({ ...call, if_match: tags.get(call.path) }));
  applied.set([{ advice, undo, since, at: new Date().toISOString() }, ...applied.get()]);
}

async function takeBack(entry: Applied): Promise<void> {
  // Calls leave the list as they succeed, so that another try repeats none.
  for (const call of entry.undo) {
    await send(call);
    entry.undo = entry.undo.slice(1);
  }
  applied.set(applied.get().filter((each) => each !== entry));
}

const sentences = (calls: AdviceAction[]) => calls.map((call) => call.description).join(" ");

/** What applying a piece of advice would do, and the button that does it. */
export function ApplyAdvice({ advice, scope }: { advice: Advice; scope: Scope }) {
  const action = useAction(() => apply(advice, scope.range.bounds().since).finally(refreshReports));
  if (advice.actions.length === 0) return null;
  return (
    <>
      <p>{sentences(advice.actions)}</p>
      <p class="muted">To undo: {sentences(advice.undo)}</p>
      <ErrorNotice error={action.error} />
      <Row>
        <Button variant="primary" busy={action.pending} onClick={action.run}>
          Apply
        </Button>
      </Row>
    </>
  );
}

/** The advice that was applied in this tab, each with its effect and its undo. */
export function AppliedAdvice({ scope }: { scope: Scope }) {
  return useStore(applied).map((entry) => <Outcome key={entry.at} entry={entry} scope={scope} />);
}

function Outcome({ entry, scope }: { entry: Applied; scope: Scope }) {
  const undo = useAction(() => takeBack(entry).finally(refreshReports));
  const before = useEdgeShare(scope, entry.advice, entry.since, entry.at);
  const after = useEdgeShare(scope, entry.advice, entry.at, "now");
  return (
    <div class="applied" role="status">
      <Stack>
        <Row>
          <strong>{entry.advice.title}</strong>
          <Badge tone="good">Applied</Badge>
        </Row>
        <p>
          {before && after
            ? `On its top paths, the edge served ${before} before, and ${after} since.`
            : "The change shows here once these paths are visited."}
        </p>
        <ErrorNotice error={undo.error} />
        <Row>
          <Button busy={undo.pending} onClick={undo.run}>
            Undo
          </Button>
          <span class="muted">{sentences(entry.undo)}</span>
        </Row>
      </Stack>
    </div>
  );
}

/** Such as "80% of 10 requests", for the advice's paths; undefined if they had none. */
function useEdgeShare(scope: Scope, { paths }: Advice, since: string, until: string) {
  const range = { key: since, live: until === "now", bounds: () => ({ since, until }) };
  const report = useReport(
    { ...scope, range, filters: { ...scope.filters, values: {} } },
    { metrics: ["requests", "edgeRequests"], filter: paths.map(({ path }) => `path=${path}`) },
  );
  const row = report.data?.rows[0];
  const requests = metricOf(row, "requests");
  if (!requests) return undefined;
  const share = (metricOf(row, "edgeRequests") ?? 0) / requests;
  return `${formatPercent(share)} of ${UNITS.requests.describe(requests)}`;
}
