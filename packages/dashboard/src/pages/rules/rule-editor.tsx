import type { PhaseDescription } from "@selvedge/contract/rules";
import type { Rule, RuleInput } from "@selvedge/rules";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import {
  Button,
  Dialog,
  Form,
  may,
  Select,
  Stack,
  TextArea,
  TextField,
  useAction,
} from "../../kit/index.ts";
import { ActionFields, useActionChoice } from "../firewall/action-fields.tsx";
import { Completions, useExpressionTest, Verdict } from "../firewall/expression-test.tsx";
import { ACTIONS } from "../firewall/labels.ts";
import { TrafficPreview } from "../firewall/preview.tsx";
import { TraceResult, useTrace } from "./trace.tsx";
import { TrafficFields } from "./traffic-fields.tsx";

interface Props {
  phase: PhaseDescription;
  /** The phase's rules as they are saved. */
  rules: readonly Rule[];
  /** One of them, or a template for a new one. */
  rule: RuleInput;
  onSave: (rule: RuleInput) => Promise<unknown>;
  onClose: () => void;
}

interface Draft extends Props {
  onChange: (rule: RuleInput) => void;
}

/** Edits a copy of the whole rule, so that what the form has no field for is kept. */
export function RuleEditor(props: Props) {
  const [draft, setDraft] = useState(props.rule);
  const Editor = props.phase.area === "firewall" ? FirewallEditor : TrafficEditor;
  return (
    <Dialog title={`${draft.id ? "Edit" : "Add"} ${props.phase.noun}`} onClose={props.onClose}>
      <div class="firewall-editor">
        <Editor {...props} rule={draft} onChange={setDraft} />
      </div>
    </Dialog>
  );
}

function FirewallEditor(props: Draft) {
  const { phase, rule, onChange } = props;
  const withAction = useActionChoice();
  const { form, test, mistake } = useExpressionTest(rule.expression);
  return (
    <>
      <RuleForm {...props} check={mistake}>
        {mistake && (
          <Completions
            expression={rule.expression}
            onChange={(expression) => onChange({ ...rule, expression })}
          />
        )}
        <Select
          label="Action"
          value={rule.action}
          options={phase.actions.map((value) => ({ value, label: ACTIONS[value].label }))}
          onChange={(action) => onChange(withAction(rule, action))}
        />
        <ActionFields rule={rule} onChange={onChange} />
        {may("analytics:read") && !test.loading && test.data?.error === null && (
          <TrafficPreview expression={rule.expression} />
        )}
      </RuleForm>
      <Sample>
        <Verdict test={test} />
        {form}
      </Sample>
    </>
  );
}

function TrafficEditor(props: Draft) {
  const { phase, rules, rule, onChange } = props;
  const saved = rules.findIndex(({ id }) => id === rule.id);
  const index = saved < 0 ? rules.length : saved;
  const drafted = (rules as readonly RuleInput[]).toSpliced(index, 1, rule);
  const { form, trace, mistake } = useTrace({ phase: phase.name, rules: drafted, index });
  return (
    <>
      <RuleForm {...props} check={mistake}>
        <ActionFields rule={rule} onChange={onChange} />
        <TrafficFields value={rule} onChange={onChange} />
      </RuleForm>
      {may("rules.trace:read") && (
        <Sample>
          {form}
          <TraceResult of={trace} />
        </Sample>
      )}
    </>
  );
}

function RuleForm(props: Draft & { check?: Error; children: ComponentChildren }) {
  const { rule, onChange } = props;
  const save = useAction(async () => {
    await props.onSave(rule);
    props.onClose();
  });
  return (
    <Form
      action={save}
      check={props.check}
      locks
      submit={`Save ${props.phase.noun}`}
      buttons={<Button onClick={props.onClose}>Cancel</Button>}
    >
      <TextField
        label="Name"
        path="description"
        value={rule.description ?? ""}
        onChange={(description) => onChange({ ...rule, description })}
      />
      <TextArea
        label="Expression"
        path="expression"
        mono
        required
        value={rule.expression}
        onChange={(expression) => onChange({ ...rule, expression })}
      />
      {props.children}
    </Form>
  );
}

function Sample({ children }: { children: ComponentChildren }) {
  return (
    <section aria-label="Sample request">
      <Stack>
        <h3>Try it on a sample request</h3>
        {children}
      </Stack>
    </section>
  );
}
