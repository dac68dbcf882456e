import type { Phase, Rule, RuleInput } from "@selvedge/rules";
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
import { ActionFields, withAction } from "./action-fields.tsx";
import { ExpressionHelp, SampleForm, useExpressionTest, Verdict } from "./expression-test.tsx";
import { ACTIONS } from "./labels.ts";
import { PHASES } from "./phases.ts";

/** Edits a copy of the whole rule, so that what the form has no field for is kept. */
export function RuleEditor(props: {
  phase: Phase;
  rule: Rule | undefined;
  onSave: (rule: RuleInput) => Promise<void>;
  onClose: () => void;
}) {
  const { noun, actions, starter } = PHASES[props.phase];
  const [draft, setDraft] = useState<RuleInput>(props.rule ?? starter);
  const setExpression = (expression: string) => setDraft({ ...draft, expression });
  const { sample, setSample, test } = useExpressionTest(draft.expression);
  const save = useAction(async () => {
    await props.onSave(draft);
    props.onClose();
  });

  return (
    <Dialog title={`${props.rule ? "Edit" : "Add"} ${noun}`} onClose={props.onClose}>
      <div class="firewall-editor">
        <Form onSubmit={save.run}>
          <TextField
            label="Name"
            value={draft.description ?? ""}
            onChange={(description) => setDraft({ ...draft, description })}
          />
          <TextArea
            label="Expression"
            mono
            required
            value={draft.expression}
            onChange={setExpression}
          />
          <ExpressionHelp expression={draft.expression} test={test.data} onChange={setExpression} />
          {actions.length > 1 && (
            <Select
              label="Action"
              value={draft.action}
              options={actions.map((value) => ({ value, label: ACTIONS[value].label }))}
              onChange={(action) => setDraft(withAction(draft, action))}
            />
          )}
          <ActionFields rule={draft} onChange={setDraft} />
          <ErrorNotice error={save.error} />
          <Row>
            <Button type="submit" variant="primary" busy={save.pending}>
              Save {noun}
            </Button>
            <Button onClick={props.onClose}>Cancel</Button>
          </Row>
        </Form>
        <section aria-label="Sample request">
          <Stack>
            <h3>Try it on a sample request</h3>
            <Verdict test={test} />
            <SampleForm sample={sample} onChange={setSample} />
          </Stack>
        </section>
      </div>
    </Dialog>
  );
}
