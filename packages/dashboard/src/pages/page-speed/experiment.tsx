import type { Comparison } from "@selvedge/contract/page-speed";
import { type PageRewrite, pageRewriteSchema } from "@selvedge/contract/speed";
import { useState } from "preact/hooks";
import {
  Async,
  Badge,
  Button,
  Card,
  ErrorNotice,
  Form,
  formatCount,
  may,
  REFRESH_MS,
  Select,
  Table,
  TextField,
  type Tone,
  useResource,
  useSetting,
  zoneApi,
} from "../../kit/index.ts";
import { VITALS } from "../vitals/vitals.ts";

interface Running {
  rewrite: PageRewrite;
  percent: number;
}

const TONES: Partial<Record<Comparison["verdict"], Tone>> = { better: "good", worse: "bad" };

export function Experiment() {
  const {
    value: running,
    mayWrite,
    set,
    isSaving,
    error,
  } = useSetting<Running | null>("speed_experiment", "speed");
  const [rewrite, setRewrite] = useState<PageRewrite>("responsive_images");
  const [percent, setPercent] = useState("50");
  const start = { run: () => set({ rewrite, percent: Number(percent) }), pending: isSaving, error };
  const mayStart = running === null && mayWrite;
  return (
    <Card
      title="Experiment"
      description={
        running
          ? `${running.rewrite} is on for ${running.percent}% of page views. Figures are 75th percentiles.`
          : "Turn a rewrite on for a share of page views, and compare real visitors' Web Vitals."
      }
      actions={
        running &&
        mayWrite && (
          <Button busy={isSaving} onClick={() => set(null)}>
            End it
          </Button>
        )
      }
    >
      {running === null && !mayWrite && <p class="muted">None is running.</p>}
      {running && may("analytics:read") && <Results running={running} />}
      {mayStart ? (
        <Form action={start}>
          <div class="row analyse">
            <Select
              label="Rewrite"
              path="value.rewrite"
              value={rewrite}
              options={pageRewriteSchema.options}
              onChange={setRewrite}
            />
            <TextField
              label="Percent of views"
              path="value.percent"
              type="number"
              min={1}
              max={99}
              required
              value={percent}
              onChange={setPercent}
            />
            <Button type="submit" busy={isSaving}>
              Start
            </Button>
          </div>
        </Form>
      ) : (
        <ErrorNotice error={error} />
      )}
    </Card>
  );
}

function Results({ running }: { running: Running }) {
  const results = useResource(
    (signal) => zoneApi<{ comparisons: Comparison[] }>("/speed/experiment", { signal }),
    [running],
    { refreshMs: REFRESH_MS },
  );
  const group = (header: string, state: "on" | "off") => ({
    header,
    end: true,
    cell: ({ vital, [state]: { p75, views } }: Comparison) => (
      <>
        {p75 ? VITALS[vital].format(p75.value) : "–"}{" "}
        <span class="muted">of {formatCount(views)} views</span>
      </>
    ),
  });
  return (
    <Async of={results}>
      {({ comparisons }) => (
        <Table
          label="Results"
          rows={comparisons}
          columns={[
            { header: "Vital", wide: true, cell: ({ vital }) => VITALS[vital].name },
            group("Without", "off"),
            group("With", "on"),
            { header: "Difference (95% interval)", end: true, cell: describeDifference },
            {
              header: "Verdict",
              end: true,
              cell: ({ verdict }) => <Badge tone={TONES[verdict]}>{verdict}</Badge>,
            },
          ]}
        />
      )}
    </Async>
  );
}

function describeDifference({ vital, difference }: Comparison): string {
  if (!difference) return "–";
  const signed = (value: number) => (value < 0 ? "−" : "+") + VITALS[vital].format(Math.abs(value));
  return `${signed(difference.value)} (${signed(difference.low)} to ${signed(difference.high)})`;
}
