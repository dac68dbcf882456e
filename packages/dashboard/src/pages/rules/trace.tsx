import type { Trace, TraceOutcome } from "@selvedge/contract/trace";
import { useMemo, useState } from "preact/hooks";
import {
  accountPath,
  api,
  Card,
  Form,
  Grid,
  InputError,
  may,
  Notice,
  type Resource,
  Select,
  Stack,
  TextArea,
  TextField,
  useResource,
} from "../../kit/index.ts";
import { startsWith } from "../../kit/problems.ts";
import { METHODS, parseHeaders, TYPING_PAUSE_MS } from "../firewall/expression-test.tsx";
import { Facts } from "../firewall/facts.tsx";

const LABELS: Record<Exclude<keyof TraceOutcome, "answered_by" | "status_code">, string> = {
  location: "Location",
  url: "URL",
  origin: "Origin",
  host_header: "Host",
  settings: "Settings",
  request_headers: "Request headers",
  response_headers: "Response headers",
  cache_key: "Cache key",
  cache_ttl: "Cached for (s)",
  uncached_because: "Not cached",
};

const ANSWERS: Record<TraceOutcome["answered_by"], string> = {
  redirect: "Redirected",
  firewall: "Stopped by the firewall",
  rules: "Answered by a rule",
  origin: "Passed to the cache and the origin",
};

/** A phase's rules as they would be, and which of them is being edited. */
interface Draft {
  phase: string;
  rules: readonly object[];
  index: number;
}

/** Parts what is wrong with the rule being edited from what is wrong with the sample. */
function blame(error: Error | undefined, draft: Draft | undefined) {
  const place = ["unsaved", "rulesets", "0", "rules", `${draft?.index}`];
  const problems = (error instanceof InputError ? error.problems : [])
    .filter(({ path }) => startsWith(path, place))
    .map(({ path, fault }) => ({ path: path.slice(place.length), fault }));
  return problems.length > 0 ? { ofRule: new InputError(problems) } : { ofSample: error };
}

/** Traces a sample request each time the typing pauses. `mistake` is what is wrong with the draft. */
export function useTrace(draft?: Draft) {
  const unsaved = draft && { rulesets: [{ phase: draft.phase, rules: draft.rules }] };
  const [sample, setSample] = useState({
    url: `${location.origin}/`,
    method: "GET",
    headers: "",
    status: "200",
  });
  const trace = useResource(
    async (signal) => {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      if (!may("rules.trace:read")) return undefined;
      const { url, method, headers, status } = sample;
      const response = { status_code: Number(status) };
      const body = { url, method, headers: parseHeaders(headers, "headers"), response, unsaved };
      return api<Trace>(accountPath("/request-tracer/trace"), { body, signal });
    },
    [sample, unsaved],
  );
  const { ofRule, ofSample } = useMemo(() => blame(trace.error, draft), [trace.error]);
  const field = (name: keyof typeof sample) => ({
    value: sample[name],
    onChange: (value: string) => setSample({ ...sample, [name]: value }),
  });
  const form = (
    <Form check={ofSample}>
      <TextField label="Request URL" path="url" mono {...field("url")} />
      <div class="firewall-fields">
        <Select label="Method" options={METHODS} {...field("method")} />
        <TextField
          label="If the origin answers"
          path="response.status_code"
          type="number"
          {...field("status")}
        />
      </div>
      <TextArea
        label="Request headers"
        path="headers"
        mono
        rows={2}
        placeholder="Cookie: session=1"
        {...field("headers")}
      />
    </Form>
  );
  return { form, trace, mistake: ofRule };
}

export function TraceView() {
  const { form, trace } = useTrace();
  return (
    <Grid>
      <Card title="Request" description="Nothing is sent, counted or cached.">
        {form}
      </Card>
      <Card title="What would happen">
        <TraceResult of={trace} />
      </Card>
    </Grid>
  );
}

function show(value: unknown): string {
  if (typeof value !== "object" || value === null) return String(value ?? "none");
  return Object.entries(value)
    .map(([name, each]) => `${name}: ${each ?? "(removed)"}`)
    .join("\n");
}

export function TraceResult({ of: { data, error } }: { of: Resource<Trace | undefined> }) {
  if (error) return <Notice tone="neutral">Waiting for input that can be traced.</Notice>;
  if (!data) return null;
  const { outcome, trace, differences } = data;
  const entries = Object.entries(LABELS).flatMap(([field, label]) => {
    const value = outcome[field as keyof typeof LABELS];
    const change = differences?.find((each) => each.field === field);
    if (value === undefined) return [];
    return [[change ? `${label} (changed)` : label, show(value)] as const];
  });
  return (
    <Stack>
      <Notice tone={differences?.length ? "warn" : "neutral"}>
        <strong>
          {ANSWERS[outcome.answered_by]}: {outcome.status_code}
        </strong>
        {differences && <span>{differences.length ? "Differs from now" : "The same as now"}</span>}
      </Notice>
      <Facts entries={entries} />
      {trace.length === 0 && <p class="muted">No rule matches.</p>}
      <ol class="rules-steps" aria-label="Rules that match">
        {trace.flatMap(({ name, trace }) =>
          trace.map((step, index) => (
            <li key={`${name}${index}`}>
              <span class="muted">{name}: </span>
              {step.description || step.expression || step.step_name}
            </li>
          )),
        )}
      </ol>
    </Stack>
  );
}
