import type { ExpressionTest, Language } from "@selvedge/contract/firewall";
import { useMemo, useState } from "preact/hooks";
import {
  Form,
  fieldError,
  Notice,
  type Resource,
  Row,
  Select,
  splitLines,
  TextArea,
  TextField,
  useResource,
  zoneApi,
} from "../../kit/index.ts";
import { Facts } from "./facts.tsx";

export const TYPING_PAUSE_MS = 250;
export const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "HEAD", "OPTIONS"];
const MAX_SUGGESTIONS = 6;

const FIRST_SAMPLE = {
  method: "GET",
  url: "/search?q=shoes",
  ip: "192.0.2.1",
  country: "",
  headers: "User-Agent: Mozilla/5.0",
  body: "",
};

type Sample = typeof FIRST_SAMPLE;

const takesBody = ({ method }: Sample) => method !== "GET" && method !== "HEAD";

/** `path` is that of the field which holds the text. */
export function parseHeaders(text: string, path: string): Record<string, string> {
  const headers = new Headers();
  for (const line of splitLines(text)) {
    const [, name, value = ""] = /^([\w-]+)\s*:(.*)$/.exec(line) ?? [];
    if (!name) throw fieldError(path, `Write the header “${line}” as Name: value.`);
    if (/[^\t -~]/.test(value)) throw fieldError(path, `The value of ${name} must be ASCII text.`);
    headers.append(name, value);
  }
  return Object.fromEntries(headers);
}

/** Tests the expression against a sample, each time the typing pauses. */
export function useExpressionTest(expression: string) {
  const [sample, setSample] = useState(FIRST_SAMPLE);
  const test = useResource(
    async (signal) => {
      await new Promise((resolve) => setTimeout(resolve, TYPING_PAUSE_MS));
      const request = {
        ...sample,
        country: sample.country || undefined,
        headers: parseHeaders(sample.headers, "request.headers"),
        body: takesBody(sample) ? sample.body : undefined,
      };
      return zoneApi<ExpressionTest>("/waf/test", { body: { expression, request }, signal });
    },
    [expression, sample],
  );
  const error = test.data?.error;
  const mistake = useMemo(
    () => (error ? fieldError("expression", error.message) : undefined),
    [error],
  );
  const form = (
    <Form check={test.error}>
      <SampleFields sample={sample} onChange={setSample} />
    </Form>
  );
  return { form, test, mistake };
}

/** Offers to complete the name being typed at the end of the expression. */
export function Completions(props: { expression: string; onChange: (expression: string) => void }) {
  const { data } = useResource((signal) => zoneApi<Language>("/waf/language", { signal }));
  const [, before = "", typed = ""] = /^(|.*[\s(!])([a-z][\w.]+)$/s.exec(props.expression) ?? [];
  const names = [
    ...(data?.fields.map(({ name }) => name) ?? []),
    ...(data?.functions.map((name) => `${name}(`) ?? []),
  ];
  const suggestions = typed ? names.filter((name) => name.includes(typed)) : [];
  if (suggestions.length === 0) return null;
  return (
    <Row>
      {suggestions.slice(0, MAX_SUGGESTIONS).map((name) => (
        <button key={name} type="button" class="chip" onClick={() => props.onChange(before + name)}>
          {name}
        </button>
      ))}
    </Row>
  );
}

export function Verdict({ test: { data, error } }: { test: Resource<ExpressionTest> }) {
  if (error) return <Notice tone="neutral">Waiting for a valid sample.</Notice>;
  if (!data || data.error) return <Notice tone="neutral">Waiting for a valid expression.</Notice>;
  return (
    <>
      <Notice tone={data.matches ? "warn" : "neutral"}>
        <strong>
          {data.matches ? "The expression matches." : "The expression does not match."}
        </strong>
        <span>Attack score {data.score}</span>
      </Notice>
      <Facts
        entries={Object.entries(data.fields).map(([name, value]) => [
          name,
          value === null ? "missing" : JSON.stringify(value),
        ])}
      />
    </>
  );
}

function SampleFields(props: { sample: Sample; onChange: (sample: Sample) => void }) {
  const field = (name: keyof Sample) => ({
    path: `request.${name}`,
    value: props.sample[name],
    onChange: (value: string) => props.onChange({ ...props.sample, [name]: value }),
  });
  return (
    <>
      <TextField label="Path or URL" mono {...field("url")} />
      <div class="firewall-fields">
        <Select label="Method" options={METHODS} {...field("method")} />
        <TextField label="Client IP" mono {...field("ip")} />
        <TextField label="Country" mono placeholder="DE" {...field("country")} />
      </div>
      <TextArea label="Headers" mono rows={3} {...field("headers")} />
      {takesBody(props.sample) && <TextArea label="Body" mono rows={3} {...field("body")} />}
    </>
  );
}
