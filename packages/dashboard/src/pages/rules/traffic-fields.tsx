import { PAGE_REWRITES } from "@selvedge/contract/speed";
import type { RuleInput } from "@selvedge/rules";
import { Checkbox, Select, TextArea, TextField } from "../../kit/index.ts";
import { FromListField } from "../lists/from-list.tsx";
import { HeaderFields } from "./header-fields.tsx";

interface Editing<T> {
  value: T;
  onChange: (value: T) => void;
}

type AllParameters = NonNullable<RuleInput["action_parameters"]>;
type ParametersWith<Key extends string> = Extract<AllParameters, { [K in Key]: unknown }>;
type ParametersOf<Action> = Extract<RuleInput, { action: Action }>["action_parameters"];
type Either = { value?: string; expression?: string };

/** The fields for the parameters of a rule that is neither the firewall's nor the cache's. */
export function TrafficFields({ value: rule, onChange }: Editing<RuleInput>) {
  const edit = <T,>(value: T): Editing<T> => ({
    value,
    onChange: (action_parameters) => onChange({ ...rule, action_parameters } as RuleInput),
  });
  switch (rule.action) {
    case "redirect":
      return "from_list" in rule.action_parameters ? (
        <FromListField value={rule.action_parameters.from_list} rule={rule} onChange={onChange} />
      ) : (
        <RedirectFields {...edit(rule.action_parameters)} />
      );
    case "rewrite":
      return "uri" in rule.action_parameters ? (
        <RewriteFields {...edit(rule.action_parameters)} />
      ) : (
        <HeaderFields {...edit(rule.action_parameters)} />
      );
    case "route":
      return <OriginFields {...edit(rule.action_parameters)} />;
    case "set_config":
      return <ConfigFields {...edit(rule.action_parameters)} />;
    case "serve_error":
    case "serve_maintenance":
      return <PageFields {...edit(rule.action_parameters)} />;
    default:
      return null;
  }
}

/** Fixed text or an expression. If it is `optional`, the part can also be left as it is. */
function EitherField(
  props: Editing<Either | undefined> & { label: string; path: string; optional?: boolean },
) {
  const { label, value, onChange } = props;
  const kind = value && (value.expression === undefined ? "value" : "expression");
  const text = value?.expression ?? value?.value ?? "";
  const path = `action_parameters.${props.path}`;
  const kinds = [
    { value: "value", label: "Fixed text" },
    { value: "expression", label: "An expression" },
    ...(props.optional ? [{ value: "", label: "Unchanged" }] : []),
  ];
  return (
    <>
      <Select
        label={`${label} is`}
        path={kind ? undefined : path}
        value={kind ?? ""}
        options={kinds}
        onChange={(chosen) => onChange(chosen ? { [chosen]: text } : undefined)}
      />
      {kind && (
        <TextField
          label={label}
          path={`${path}.${kind}`}
          mono
          value={text}
          onChange={(typed) => onChange({ [kind]: typed })}
        />
      )}
    </>
  );
}

function RedirectFields({
  value: { from_value },
  onChange,
}: Editing<ParametersWith<"from_value">>) {
  const change = (part: object) => onChange({ from_value: { ...from_value, ...part } });
  return (
    <>
      <EitherField
        label="Target"
        path="from_value.target_url"
        value={from_value.target_url}
        onChange={(target_url) => change({ target_url })}
      />
      <Select
        label="Status"
        value={String(from_value.status_code ?? 301)}
        options={[
          { value: "301", label: "301: for good" },
          { value: "302", label: "302: for now" },
          { value: "303", label: "303: see other" },
          { value: "307", label: "307: for now, keeping the method" },
          { value: "308", label: "308: for good, keeping the method" },
        ]}
        onChange={(status) => change({ status_code: Number(status) })}
      />
      <Checkbox
        label="Keep the query string"
        checked={from_value.preserve_query_string ?? false}
        onChange={(preserve_query_string) => change({ preserve_query_string })}
      />
    </>
  );
}

function RewriteFields({ value: { uri }, onChange }: Editing<ParametersWith<"uri">>) {
  return (
    <>
      <EitherField
        label="Path"
        path="uri.path"
        optional
        value={uri.path}
        onChange={(path) => onChange({ uri: { ...uri, path } })}
      />
      <EitherField
        label="Query"
        path="uri.query"
        optional
        value={uri.query}
        onChange={(query) => onChange({ uri: { ...uri, query } })}
      />
    </>
  );
}

function OriginFields({ value, onChange }: Editing<ParametersOf<"route">>) {
  return (
    <>
      <TextField
        label="Origin"
        path="action_parameters.origin.host"
        hint="A name under [origins] in selvedge.toml. Empty keeps the usual one."
        mono
        value={value.origin?.host ?? ""}
        onChange={(host) => onChange({ ...value, origin: host ? { host } : undefined })}
      />
      <TextField
        label="Host header"
        path="action_parameters.host_header"
        mono
        value={value.host_header ?? ""}
        onChange={(host) => onChange({ ...value, host_header: host || undefined })}
      />
    </>
  );
}

function ConfigFields({ value, onChange }: Editing<ParametersOf<"set_config">>) {
  return (
    <>
      <Select
        label="Polish"
        path="action_parameters.polish"
        value={value.polish ?? ""}
        options={[{ value: "", label: "As the zone has it" }, "off", "lossless", "lossy", "webp"]}
        onChange={(polish) => onChange({ ...value, polish: polish || undefined })}
      />
      {PAGE_REWRITES.map(({ id, title }) => (
        <Select
          key={id}
          label={`Page rewrite: ${title}`}
          value={value[id] === undefined ? "" : value[id] ? "on" : "off"}
          options={[{ value: "", label: "As the zone has it" }, "on", "off"]}
          onChange={(state) => onChange({ ...value, [id]: state ? state === "on" : undefined })}
        />
      ))}
      <Checkbox
        label="Leave the Web Vitals beacon out"
        checked={value.disable_rum ?? false}
        onChange={(on) => onChange({ ...value, disable_rum: on || undefined })}
      />
    </>
  );
}

function PageFields({
  value,
  onChange,
}: Editing<ParametersOf<"serve_error" | "serve_maintenance">>) {
  return (
    <>
      <div class="firewall-fields">
        <Select
          label="Type"
          value={value.content_type ?? "text/html"}
          options={["text/html", "text/plain", "text/xml", "application/json"]}
          onChange={(content_type) => onChange({ ...value, content_type })}
        />
        <TextField
          label="Status"
          path="action_parameters.status_code"
          type="number"
          value={String(value.status_code ?? "")}
          onChange={(text) => onChange({ ...value, status_code: text ? Number(text) : undefined })}
        />
      </div>
      <TextArea
        label="Page"
        path="action_parameters.content"
        mono
        rows={8}
        value={value.content}
        onChange={(content) => onChange({ ...value, content })}
      />
    </>
  );
}
