import type { PhaseDescription } from "@selvedge/contract/rules";
import type { Rule, RuleInput, Ruleset } from "@selvedge/rules";
import { ArrowDown, ArrowUp, Pencil, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  ApiError,
  Async,
  Button,
  Card,
  ConfirmButton,
  ErrorNotice,
  Row,
  Table,
  useAction,
  useResource,
  zoneApi,
} from "../../kit/index.ts";
import { ActionBadge } from "../firewall/events.tsx";
import { RuleEditor } from "./rule-editor.tsx";

/** A card for each phase that `where` picks. */
export function PhaseCards({ where }: { where: (phase: PhaseDescription) => boolean }) {
  const phases = useResource((signal) =>
    zoneApi<PhaseDescription[]>("/rulesets/phases", { signal }),
  );
  return (
    <div class="rules-phases">
      <Async of={phases}>
        {(all) => all.filter(where).map((phase) => <PhaseCard key={phase.name} phase={phase} />)}
      </Async>
    </div>
  );
}

/** A phase whose entry point was deleted has no rules; adding one brings it back. */
async function loadRuleset(path: string, signal: AbortSignal): Promise<Ruleset | null> {
  return zoneApi<Ruleset>(path, { signal }).catch((error) => {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  });
}

function PhaseCard({ phase }: { phase: PhaseDescription }) {
  const { title, noun, description, templates } = phase;
  const entryPoint = `/rulesets/phases/${phase.name}/entrypoint`;
  const ruleset = useResource((signal) => loadRuleset(entryPoint, signal));
  const [editing, edit] = useState<RuleInput>();

  async function send(method: "POST" | "PATCH" | "DELETE", rule?: RuleInput, body?: unknown) {
    const path = rule?.id
      ? `/rulesets/${ruleset.data?.id}/rules/${rule.id}`
      : `${entryPoint}/rules`;
    await zoneApi(path, { method, body });
    ruleset.reload();
  }
  const patch = useAction((rule: Rule, body: object) => send("PATCH", rule, body));
  const rules = ruleset.data?.rules ?? [];

  const controls = (rule: Rule, index: number) => (
    <div class="firewall-controls">
      <Button
        variant="quiet"
        icon={ArrowUp}
        label="Move up"
        disabled={index === 0}
        onClick={() => patch.run(rule, { position: { index } })}
      />
      <Button
        variant="quiet"
        icon={ArrowDown}
        label="Move down"
        disabled={index === rules.length - 1}
        onClick={() => patch.run(rule, { position: { index: index + 2 } })}
      />
      <Button variant="quiet" icon={Pencil} label="Edit" onClick={() => edit(rule)} />
      <ConfirmButton
        variant="quiet"
        icon={Trash2}
        label="Delete"
        question={`Delete this ${noun}?`}
        consequence={rule.description || rule.expression}
        confirm={`Delete ${noun}`}
        onConfirm={() => send("DELETE", rule)}
      />
    </div>
  );

  const toggle = (rule: Rule) => (
    <input
      type="checkbox"
      aria-label={`Enable ${rule.description || noun}`}
      checked={rule.enabled}
      onChange={() => patch.run(rule, { enabled: !rule.enabled })}
    />
  );

  return (
    <Card
      title={title}
      description={description}
      actions={
        <Button icon={Plus} onClick={() => edit({ ...templates[0], description: "" } as RuleInput)}>
          Add {noun}
        </Button>
      }
    >
      <ErrorNotice error={patch.error} />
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
                  { header: "Rule", cell: (rule) => <Summary rule={rule} /> },
                  { header: "Action", cell: (rule) => <ActionBadge action={rule.action} /> },
                  { header: "Change", end: true, cell: controls },
                ]}
              />
            </div>
          )
        }
      </Async>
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
      {editing && (
        <RuleEditor
          phase={phase}
          rules={rules}
          rule={editing}
          onSave={(body) => send(editing.id ? "PATCH" : "POST", editing, body)}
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
