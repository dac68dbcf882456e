import "./advice.css";
import type { Advice } from "@selvedge/analytics";
import {
  Async,
  Badge,
  Card,
  Empty,
  formatBytes,
  Stack,
  TopList,
  useAnalytics,
} from "../../kit/index.ts";
import { AppliedList, ApplyAdvice } from "./advice-actions.tsx";
import { isTroubled, type Trouble, TroubleNotices, useTrouble } from "./advice-trouble.tsx";
import { otherUnit, UNITS, type View } from "./view.ts";

export function AdviceCard(view: View) {
  const trouble = useTrouble();
  return (
    <Card title="What to fix" description="Ranked by what each fix would have saved the origin.">
      <TroubleNotices trouble={trouble} />
      <AdviceList {...view} trouble={trouble.data} />
    </Card>
  );
}

export function AdviceList({ trouble, ...view }: View & { trouble: Trouble | undefined }) {
  const advice = useAnalytics<Advice[]>(view.scope, "advice");
  const list = (fixes: Advice[]) => {
    if (fixes.length > 0) {
      return (
        <ol class="advice">
          {fixes.map((fix, index) => (
            <Fix key={fix.kind} {...view} advice={fix} open={index === 0} />
          ))}
        </ol>
      );
    }
    if (!trouble) return null;
    return isTroubled(trouble) ? (
      <p class="muted">
        Put right what is named above. Until then, traffic says little about the cache.
      </p>
    ) : (
      <Empty title="Nothing to fix">This traffic shows no avoidable trips to the origin.</Empty>
    );
  };
  return (
    <>
      <Async of={advice}>{list}</Async>
      <AppliedList />
    </>
  );
}

function Fix({ advice, open, scope, unit }: View & { advice: Advice; open: boolean }) {
  const { requests, bytes } = advice.saves;
  // A fix may save only requests, or only bytes. Its paths then rank by what it does save.
  const shown = advice.saves[unit.all] > 0 ? unit : otherUnit(unit);
  const savings = [
    requests > 0 && UNITS.requests.describe(requests),
    bytes > 0 && formatBytes(bytes),
  ];
  const hasManyHosts = new Set(advice.paths.map(({ host }) => host)).size > 1;
  const paths = new Map(advice.paths.map((entry) => [entry.host + entry.path, entry]));
  return (
    <li>
      <details open={open}>
        <summary>
          <strong>{advice.title}</strong>
          <Badge tone="good">Saves {savings.filter(Boolean).join(" · ")}</Badge>
        </summary>
        <Stack>
          <p class="muted">{advice.evidence}</p>
          <p>{advice.fix}</p>
          <TopList
            items={[...paths].map(([key, entry]) => ({
              key,
              label: hasManyHosts ? key : entry.path,
              value: entry[shown.all],
            }))}
            total={advice.saves[shown.all]}
            format={shown.format}
            onSelect={(key) => scope.filters.set("path", paths.get(key)?.path ?? null)}
          />
          <ApplyAdvice advice={advice} />
        </Stack>
      </details>
    </li>
  );
}
