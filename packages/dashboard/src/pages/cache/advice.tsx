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
import { UNITS, type View } from "./view.ts";

export function AdviceCard(view: View) {
  const advice = useAnalytics<Advice[]>(view.scope, "advice");
  return (
    <Card title="What to fix" description="Ranked by what each fix would have saved the origin.">
      <Async of={advice}>
        {(fixes) =>
          fixes.length === 0 ? (
            <Empty title="Nothing to fix">
              This traffic shows no avoidable trips to the origin.
            </Empty>
          ) : (
            <ol class="advice">
              {fixes.map((fix, index) => (
                <Fix key={`${fix.kind} ${fix.title}`} {...view} advice={fix} open={index === 0} />
              ))}
            </ol>
          )
        }
      </Async>
    </Card>
  );
}

function Fix({ advice, open, scope, unit }: View & { advice: Advice; open: boolean }) {
  const { requests, bytes } = advice.saves;
  return (
    <li>
      <details open={open}>
        <summary>
          <strong>{advice.title}</strong>
          <Badge tone="good">
            {UNITS.requests.describe(requests)}
            {bytes > 0 && ` · ${formatBytes(bytes)}`}
          </Badge>
        </summary>
        <Stack>
          <p class="muted">{advice.evidence}</p>
          <p>{advice.fix}</p>
          <TopList
            items={advice.paths.map((entry) => ({ key: entry.path, value: entry[unit.all] }))}
            total={advice.saves[unit.all]}
            format={unit.format}
            onSelect={(path) => scope.filters.set("path", path)}
          />
        </Stack>
      </details>
    </li>
  );
}
