import type { RateLimit, RuleInput } from "@selvedge/rules";
import { useState } from "preact/hooks";
import { Checkbox, Select, splitLines, TextArea, TextField } from "../../kit/index.ts";

type ParametersOf<Action> = Extract<RuleInput, { action: Action }>["action_parameters"];

interface Editing<T> {
  value: T;
  onChange: (value: T) => void;
}

/** Parameters, such as a custom response, leave with their action and come back with it. */
export function useActionChoice() {
  const [kept] = useState(() => new Map<string, unknown>([["skip", { ruleset: "current" }]]));
  return (rule: RuleInput, action: RuleInput["action"]) => {
    kept.set(rule.action, rule.action_parameters);
    return { ...rule, action, action_parameters: kept.get(action) } as RuleInput;
  };
}

export function ActionFields(props: { rule: RuleInput; onChange: (rule: RuleInput) => void }) {
  const { rule, onChange } = props;
  switch (rule.action) {
    case "skip":
      return (
        <SkipFields
          value={rule.action_parameters}
          onChange={(action_parameters) => onChange({ ...rule, action_parameters })}
        />
      );
    case "set_cache_settings":
      return (
        <CacheFields
          value={rule.action_parameters}
          onChange={(action_parameters) => onChange({ ...rule, action_parameters })}
        />
      );
    default:
      return "ratelimit" in rule ? (
        <RateFields
          value={rule.ratelimit}
          onChange={(ratelimit) => onChange({ ...rule, ratelimit })}
        />
      ) : null;
  }
}

function NumberField(
  props: Editing<number | undefined> & { label: string; path: string; hint?: string; min: number },
) {
  return (
    <TextField
      {...props}
      type="number"
      value={String(props.value ?? "")}
      onChange={(text) => props.onChange(text === "" ? undefined : Number(text))}
    />
  );
}

function RateFields({ value, onChange }: Editing<RateLimit>) {
  const [characteristics, setCharacteristics] = useState(value.characteristics.join("\n"));
  const [budget] = useState(
    value.score_per_period ? ("score_per_period" as const) : ("requests_per_period" as const),
  );
  const field = (name: typeof budget | "period" | "mitigation_timeout") => ({
    path: `ratelimit.${name}`,
    value: value[name],
    onChange: (amount: number | undefined) => onChange({ ...value, [name]: amount }),
  });
  return (
    <>
      <div class="firewall-fields">
        <NumberField
          label={budget === "score_per_period" ? "Score" : "Requests"}
          min={1}
          {...field(budget)}
        />
        <NumberField label="Period (s)" min={1} {...field("period")} />
        <NumberField label="Then act for (s)" min={0} {...field("mitigation_timeout")} />
      </div>
      <TextArea
        label="Count by"
        path="ratelimit.characteristics"
        hint={'One to a line, such as ip.src or http.request.headers["x-api-key"].'}
        mono
        rows={2}
        value={characteristics}
        onChange={(text) => {
          setCharacteristics(text);
          onChange({ ...value, characteristics: splitLines(text) });
        }}
      />
      <TextField
        label="Count only"
        path="ratelimit.counting_expression"
        hint="Such as http.response.code eq 401. Empty counts what the rule matches."
        mono
        value={value.counting_expression ?? ""}
        onChange={(text) =>
          onChange({ ...value, counting_expression: text.trim() ? text : undefined })
        }
      />
      <Checkbox
        label="Leave cache hits uncounted"
        checked={value.requests_to_origin ?? false}
        onChange={(requests_to_origin) => onChange({ ...value, requests_to_origin })}
      />
    </>
  );
}

function SkipFields({ value, onChange }: Editing<ParametersOf<"skip">>) {
  const { phases = [], products = [] } = value;
  const [fields, setFields] = useState(value.score_fields?.join("\n") ?? "");
  const part = (phase: (typeof phases)[number], product: (typeof products)[number]) => ({
    checked: phases.includes(phase) || products.includes(product),
    onChange: (on: boolean) =>
      onChange({
        ...value,
        phases: on ? [...phases, phase] : phases.filter((other) => other !== phase),
        products: products.filter((other) => other !== product),
      }),
  });
  return (
    <>
      <Checkbox
        label="Skip the remaining firewall rules"
        checked={Boolean(value.ruleset ?? value.phase)}
        onChange={(on) =>
          onChange({ ...value, phase: undefined, ruleset: on ? "current" : undefined })
        }
      />
      <Checkbox label="Skip rate limits" {...part("http_ratelimit", "rateLimit")} />
      <Checkbox label="Skip the attack log" {...part("http_request_firewall_managed", "waf")} />
      <TextArea
        label="Leave out of the attack score"
        path="action_parameters.score_fields"
        hint="One field to a line, as events name them: form:content, json:body."
        mono
        rows={2}
        value={fields}
        onChange={(text) => {
          setFields(text);
          onChange({ ...value, score_fields: text.trim() ? splitLines(text) : undefined });
        }}
      />
    </>
  );
}

function CacheFields({ value, onChange }: Editing<ParametersOf<"set_cache_settings">>) {
  const { edge_ttl: edge, browser_ttl: browser } = value;
  // Kept apart from the rule, whose mode says nothing while the field is empty.
  const [isFallback, setFallback] = useState(
    edge?.mode === "respect_origin" && edge.default !== undefined,
  );
  const setTtl = (
    name: "edge_ttl" | "browser_ttl",
    seconds: number | undefined,
    follows = false,
  ) => {
    const mode = seconds === undefined || follows ? "respect_origin" : "override_origin";
    onChange({ ...value, [name]: { ...value[name], mode, default: seconds } });
  };
  return (
    <>
      <Select
        label="Cache"
        path="action_parameters.cache"
        value={String(value.cache ?? "")}
        options={[
          { value: "true", label: "Cache, whatever the file type" },
          { value: "false", label: "Bypass the cache" },
          { value: "", label: "As without this rule" },
        ]}
        onChange={(choice) => onChange({ ...value, cache: choice ? choice === "true" : undefined })}
      />
      {value.cache !== false && (
        <>
          <div class="firewall-fields">
            <NumberField
              label="Edge TTL (s)"
              path="action_parameters.edge_ttl.default"
              hint="Empty follows the origin."
              min={0}
              value={edge?.default}
              onChange={(seconds) => setTtl("edge_ttl", seconds, isFallback)}
            />
            <NumberField
              label="Browser TTL (s)"
              path="action_parameters.browser_ttl.default"
              min={0}
              value={browser?.mode === "override_origin" ? browser.default : undefined}
              onChange={(seconds) => setTtl("browser_ttl", seconds)}
            />
          </div>
          <Checkbox
            label="Use the edge TTL only where the origin gives none"
            checked={isFallback}
            onChange={(on) => {
              setFallback(on);
              if (edge?.default !== undefined) setTtl("edge_ttl", edge.default, on);
            }}
          />
          <Checkbox
            label="Share only what a stranger gets too"
            hint="Each TTL then costs two requests to the origin."
            checked={value.confirm_public ?? false}
            onChange={(on) => onChange({ ...value, confirm_public: on || undefined })}
          />
        </>
      )}
    </>
  );
}
