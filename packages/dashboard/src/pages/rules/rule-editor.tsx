import type { PhaseDescription } from "@selvedge/contract/rules";
import type { Rule, RuleInput } from "@selvedge/rules";
import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";
import {
  Button,
  Dialog,
  ErrorNotice,
  Form,
  Row,
  Select,
  Stack,
  TextArea,
  TextField,
  useAction,
} from "../../kit/index.ts";
import { ActionFields, useActionChoice } from "../firewall/action-fields.tsx";
import {
  ExpressionHelp,
  SampleForm,
  useExpressionTest,
  Verdict,
} from "../firewall/expression-test.tsx";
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
  onSave: (rule: RuleInput) => Promise<void>;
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
  const { sample, setSample, test } = useExpressionTest(rule.expression);
  return (
    <>
      <RuleForm {...props}>
        <ExpressionHelp
          expression={rule.expression}
          test={test.data}
          onChange={(expression) => onChange({ ...rule, expression })}
        />
        <Select
          label="Action"
          value={rule.action}
          options={phase.actions.map((value) => ({ value, label: ACTIONS[value].label }))}
          onChange={(action) => onChange(withAction(rule, action))}
        />
        <ActionFields rule={rule} onChange={onChange} />
        {!test.loading && test.data?.error === null && (
          <TrafficPreview expression={rule.expression} />
        )}
      </RuleForm>
      <Sample>
        <Verdict test={test} />
        <SampleForm sample={sample} onChange={setSample} />
      </Sample>
    </>
  );
}

function TrafficEditor(props: Draft) {
  const { phase, rules, rule, onChange } = props;
  const drafted = rule.id
    ? rules.map((each) => (each.id === rule.id ? rule : each))
    : [...rules, rule];
  const { form, trace } = useTrace({ rulesets: [{ phase: phase.name, rules: drafted }] });
  return (
    <>
      <RuleForm {...props}>
        <ActionFields rule={rule} onChange={onChange} />
        <TrafficFields value={rule} onChange={onChange} />
      </RuleForm>
      <Sample>
        {form}
        <TraceResult of={trace} />
      </Sample>
    </>
  );
}

function RuleForm(props: Draft & { children: ComponentChildren }) {
  const { rule, onChange } = props;
  const save = useAction(async () => {
    await props.onSave(rule);
    props.onClose();
  });
  return (
    <Form onSubmit={save.run} locked={save.pending}>
      <TextField
        label="Name"
        value={rule.description ?? ""}
        onChange={(description) => onChange({ ...rule, description })}
      />
      <TextArea
        label="Expression"
        mono
        required
        value={rule.expression}
        onChange={(expression) => onChange({ ...rule, expression })}
      />
      {props.children}
      <ErrorNotice error={save.error} />
      <Row>
        <Button type="submit" variant="primary" busy={save.pending}>
          Save {props.phase.noun}
        </Button>
        <Button onClick={props.onClose}>Cancel</Button>
      </Row>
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
