import type { Advice, AdviceAction, AppliedAdvice, Served } from "@selvedge/analytics";
import {
  api,
  Badge,
  Button,
  ErrorNotice,
  formatCount,
  formatPercent,
  Row,
  refreshReports,
  Stack,
  useAction,
  useLive,
} from "../../kit/index.ts";
import { UNITS } from "./view.ts";

const PATHS_SHOWN = 5;

/** Sends the calls in order. Even a failure may have changed the advice, as in another tab. */
function useCalls(calls: AdviceAction[]) {
  return useAction(async () => {
    try {
      for (const { method, path, body } of calls) await api(path, { method, body });
    } finally {
      refreshReports();
    }
  });
}

/** What applying a piece of advice would do, and the button that does it. */
export function ApplyAdvice({ advice }: { advice: Advice }) {
  const { actions, actions_save, saves } = advice;
  const apply = useCalls(actions);
  if (actions.length === 0) return null;
  return (
    <>
      <p>{advice.preview}</p>
      <ErrorNotice error={apply.error} />
      <Row>
        <Button variant="primary" busy={apply.pending} onClick={apply.run}>
          Apply
        </Button>
        <span class="muted">
          {actions_save.requests < saves.requests &&
            `It saves ${formatCount(actions_save.requests)} of these ${UNITS.requests.describe(saves.requests)}. `}
          You can undo it.
        </span>
      </Row>
    </>
  );
}

/** The advice that was applied lately, each with its effect and its undo. */
export function AppliedList() {
  const { data = [], error, reload } = useLive<AppliedAdvice[]>("/analytics/advice/applied");
  if (error) return <ErrorNotice error={error} retry={reload} />;
  return data.map((entry) => <Outcome key={entry.kind + entry.applied_at} entry={entry} />);
}

const shareOf = ({ requests, edge_requests }: Served) =>
  `${formatPercent(edge_requests / requests)} of ${UNITS.requests.describe(requests)}`;

function listOf(paths: string[]): string {
  const more = paths.length > PATHS_SHOWN ? ` and ${paths.length - PATHS_SHOWN} more` : "";
  return paths.slice(0, PATHS_SHOWN).join(", ") + more;
}

function changeOf({ before, after }: AppliedAdvice): string {
  if (after.requests === 0) return "The change shows here once its URLs are visited.";
  const earlier = before.requests === 0 ? "" : `${shareOf(before)} in the day before, and `;
  return `For its URLs, the edge served ${earlier}${shareOf(after)} after.`;
}

function Outcome({ entry }: { entry: AppliedAdvice }) {
  const undo = useCalls(entry.undo);
  return (
    <div class="applied" role="status">
      <Stack>
        <Row>
          <strong>{entry.title}</strong>
          <Badge tone="good">Applied</Badge>
        </Row>
        <p class="muted">{listOf(entry.paths)}</p>
        <p>{changeOf(entry)}</p>
        <ErrorNotice error={undo.error} />
        {entry.undo.length > 0 && (
          <Row>
            <Button busy={undo.pending} onClick={undo.run}>
              Undo
            </Button>
            <span class="muted">This deletes its cache rule.</span>
          </Row>
        )}
      </Stack>
    </div>
  );
}
