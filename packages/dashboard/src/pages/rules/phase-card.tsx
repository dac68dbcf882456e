import type { PhaseDescription } from "@selvedge/contract/rules";
import type { Access, Scope } from "@selvedge/contract/scopes";
import type { Rule, RuleInput, Ruleset } from "@selvedge/rules";
import { ArrowDown, ArrowUp, Pencil, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  Async,
  addition,
  Button,
  Card,
  type Change,
  ConfirmButton,
  ErrorNotice,
  edited,
  may,
  Row,
  replacement,
  Table,
  Toggle,
  useDocument,
  useResource,
  zoneApi,
  zonePath,
} from "../../kit/index.ts";
import { ActionBadge } from "../firewall/events.tsx";
import { RuleEditor } from "./rule-editor.tsx";

const mayAccess = ({ area }: PhaseDescription, access: Access) => may(`${area}:${access}` as Scope);

/** A card for each phase that `where` picks. */
export function PhaseCards({ where }: { where: (phase: PhaseDescription) => boolean }) {
  const phases = useResource((signal) =>
    zoneApi<PhaseDescription[]>("/rulesets/phases", { signal }),
  );
  return (
    <div class="rules-phases">
      <Async of={phases}>
        {(all) =>
          all
            .filter((phase) => where(phase) && mayAccess(phase, "read"))
            .map((phase) => <PhaseCard key={phase.name} phase={phase} />)
        }
      </Async>
    </div>
  );
}

/** A phase whose entry point was deleted has no rules; adding one brings it back. */
const rulesOf = (ruleset?: Ruleset | null) => ruleset?.rules ?? [];

/** A rule as it is now, with whichever of its settings differ from those that were `seen`. */
function toText(now: Rule, seen = now): string {
  const { description, action, expression, version, last_updated, ...rest } = edited(seen, now);
  const changes = Object.entries(rest).map(
    ([key, value]) => `, ${key} ${JSON.stringify(value)?.slice(0, 300) ?? "removed"}`,
  );
  return `“${now.description ?? ""}”: ${now.action} if ${now.expression}${changes.join("")}`;
}

function PhaseCard({ phase }: { phase: PhaseDescription }) {
  const { title, noun, description, templates } = phase;
  const entryPoint = zonePath(`/rulesets/phases/${phase.name}/entrypoint`);
  const ruleset = useDocument<Ruleset>(entryPoint);
  const rules = rulesOf(ruleset.data);
  const mayWrite = mayAccess(phase, "write");
  const [editing, edit] = useState<RuleInput>();
  const [error, setError] = useState<Error>();

  const pathOf = (id: string) => zonePath(`/rulesets/${ruleset.data?.id}/rules/${id}`);
  const seen = (id: string | undefined) => rules.find((rule) => rule.id === id);
  const overwriting = (id: string): Change<Ruleset> => ({
    ...replacement<Ruleset, Rule>(rulesOf, id, (now) => toText(now, seen(id))),
    path: pathOf(id),
  });

  function save(opened: RuleInput, draft: RuleInput) {
    const { id, ...body } = draft;
    const saved = seen(id);
    return ruleset.save(
      saved
        ? {
            ...overwriting(saved.id),
            method: "PATCH",
            body: { ...saved, ...edited(opened, draft) },
          }
        : { ...addition<Ruleset>(rulesOf, ruleset.data, body), path: `${entryPoint}/rules` },
    );
  }

  /** Names only what it changes, so it overwrites nothing. */
  function patch({ id }: Rule, body: object) {
    setError(undefined);
    return ruleset.save({ path: pathOf(id), method: "PATCH", body }).catch(setError);
  }

  const controls = (rule: Rule, index: number) => (
    <div class="firewall-controls">
      <Button
        variant="quiet"
        icon={ArrowUp}
        label="Move up"
        disabled={index === 0}
        onClick={() => patch(rule, { position: { before: rules[index - 1]?.id } })}
      />
      <Button
        variant="quiet"
        icon={ArrowDown}
        label="Move down"
        disabled={index === rules.length - 1}
        onClick={() => patch(rule, { position: { after: rules[index + 1]?.id } })}
      />
      <Button
        variant="quiet"
        icon={Pencil}
        label="Edit"
        disabled={ruleset.isSaving}
        onClick={() => edit(rule)}
      />
      <ConfirmButton
        variant="quiet"
        icon={Trash2}
        label="Delete"
        disabled={ruleset.isSaving}
        question={`Delete this ${noun}?`}
        consequence={rule.description || rule.expression}
        confirm={`Delete ${noun}`}
        onConfirm={() => ruleset.save({ ...overwriting(rule.id), method: "DELETE" })}
      />
    </div>
  );

  const toggle = (rule: Rule) => (
    <Toggle
      label={`Enable ${rule.description || noun}`}
      checked={rule.enabled}
      disabled={!mayWrite}
      onChange={(enabled) => patch(rule, { enabled })}
    />
  );

  return (
    <Card
      title={title}
      description={description.replaceAll("`", "")}
      actions={
        mayWrite && (
          <Button
            icon={Plus}
            onClick={() => edit({ ...templates[0], description: "" } as RuleInput)}
          >
            Add {noun}
          </Button>
        )
      }
    >
      <ErrorNotice error={error} />
      <Async of={ruleset}>
        {() =>
          rules.length > 0 && (
            <div class="firewall-rules">
              <Table
                label={title}
                rows={rules}
                rowKey={(rule) => rule.id}
                columns={[
                  { header: "On", cell: toggle },
                  { header: "Rule", wide: true, cell: (rule) => <Summary rule={rule} /> },
                  { header: "Action", cell: (rule) => <ActionBadge action={rule.action} /> },
                  ...(mayWrite ? [{ header: "Change", end: true, cell: controls }] : []),
                ]}
              />
            </div>
          )
        }
      </Async>
      {mayWrite && (
        <Row>
          <span class="muted">Templates:</span>
          {templates.map((template) => (
            <button
              key={template.description}
              type="button"
              class="chip"
              onClick={() => edit(template)}
            >
              {template.description}
            </button>
          ))}
        </Row>
      )}
      {editing && (
        <RuleEditor
          phase={phase}
          rules={rules}
          rule={editing}
          onSave={(draft) => save(editing, draft)}
          onClose={() => edit(undefined)}
        />
      )}
    </Card>
  );
}

/** What a rule does, where its action alone does not say. */
function effectOf({ action_parameters: given = {} }: Rule): string | undefined {
  const arrow = (text?: { value?: string; expression?: string }) =>
    text && `→ ${text.value ?? text.expression}`;
  if ("from_value" in given) return arrow(given.from_value.target_url);
  if ("uri" in given) return arrow(given.uri.path ?? given.uri.query);
  if ("headers" in given) return Object.keys(given.headers).join(", ");
  return "origin" in given ? arrow({ value: given.origin?.host }) : undefined;
}

function Summary({ rule }: { rule: Rule }) {
  const limit = "ratelimit" in rule ? rule.ratelimit : undefined;
  const amount = limit?.requests_per_period
    ? limit.requests_per_period
    : `a score of ${limit?.score_per_period}`;
  return (
    <div class={rule.enabled ? undefined : "muted"}>
      {rule.description && <strong>{rule.description}</strong>}
      <code class="firewall-code">{rule.expression}</code>
      <small class="muted">{effectOf(rule)}</small>
      {limit && (
        <small class="muted">
          At most {amount} in {limit.period} s, by {limit.characteristics.join(", ")}
          {limit.counting_expression && `, counting ${limit.counting_expression}`}
        </small>
      )}
    </div>
  );
}
