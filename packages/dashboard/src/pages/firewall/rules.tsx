import type { Phase, Rule, Ruleset } from "@selvedge/rules";
import { ArrowDown, ArrowUp, Pencil, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  ApiError,
  Async,
  Button,
  Card,
  ConfirmButton,
  Empty,
  ErrorNotice,
  Table,
  useAction,
  useResource,
  zoneApi,
} from "../../kit/index.ts";
import { ActionBadge } from "./events.tsx";
import { PHASES } from "./phases.ts";
import { RuleEditor } from "./rule-editor.tsx";

export function Rules() {
  return (
    <>
      <PhaseCard phase="http_request_firewall_custom" />
      <PhaseCard phase="http_ratelimit" />
      <PhaseCard phase="http_request_cache_settings" />
    </>
  );
}

/** A phase whose entry point was deleted has no rules; adding one brings it back. */
async function loadRuleset(path: string, signal: AbortSignal): Promise<Ruleset | null> {
  return zoneApi<Ruleset>(path, { signal }).catch((error) => {
    if (error instanceof ApiError && error.status === 404) return null;
    throw error;
  });
}

function PhaseCard({ phase }: { phase: Phase }) {
  const { title, noun, description, empty } = PHASES[phase];
  const entryPoint = `/rulesets/phases/${phase}/entrypoint`;
  const ruleset = useResource((signal) => loadRuleset(entryPoint, signal));
  const [editing, edit] = useState<{ rule?: Rule }>();

  async function send(method: "POST" | "PATCH" | "DELETE", rule?: Rule, body?: unknown) {
    const path = rule ? `/rulesets/${ruleset.data?.id}/rules/${rule.id}` : `${entryPoint}/rules`;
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
      <Button variant="quiet" icon={Pencil} label="Edit" onClick={() => edit({ rule })} />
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
        <Button icon={Plus} onClick={() => edit({})}>
          Add {noun}
        </Button>
      }
    >
      <ErrorNotice error={patch.error} />
      <Async of={ruleset}>
        {() => (
          <div class="firewall-rules">
            <Table
              label={title}
              rows={rules}
              rowKey={(rule) => rule.id}
              empty={<Empty title={`No ${title.toLowerCase()} yet`}>{empty}</Empty>}
              columns={[
                { header: "On", cell: toggle },
                { header: "Rule", cell: (rule) => <Summary rule={rule} /> },
                { header: "Action", cell: (rule) => <ActionBadge action={rule.action} /> },
                { header: "Change", end: true, cell: controls },
              ]}
            />
          </div>
        )}
      </Async>
      {editing && (
        <RuleEditor
          phase={phase}
          rule={editing.rule}
          onSave={(body) => send(editing.rule ? "PATCH" : "POST", editing.rule, body)}
          onClose={() => edit(undefined)}
        />
      )}
    </Card>
  );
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
      {limit && (
        <small class="muted">
          At most {amount} in {limit.period} s, by {limit.characteristics.join(", ")}
          {limit.counting_expression && `, counting ${limit.counting_expression}`}
        </small>
      )}
    </div>
  );
}
