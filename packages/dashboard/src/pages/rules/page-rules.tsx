import type { PageRule } from "@selvedge/rules";
import { Pencil, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  Async,
  addition,
  Button,
  Card,
  type Change,
  ConfirmButton,
  Dialog,
  Empty,
  ErrorNotice,
  edited,
  Form,
  fieldError,
  may,
  Row,
  replacement,
  splitLines,
  Table,
  TextArea,
  TextField,
  Toggle,
  useAction,
  useDocument,
  zonePath,
} from "../../kit/index.ts";

const TEMPLATES = {
  "Forward to another URL": "forwarding_url 301 https://example.com/$1",
  "Cache everything":
    "cache_level cache_everything\nedge_cache_ttl 3600\nbypass_cache_on_cookie session",
  "Bypass the cache": "cache_level bypass",
};

const targetOf = (pageRule: PageRule) => pageRule.targets[0].constraint.value;

/** An action as one line: its ID, and then its value. */
function lineOf(action: PageRule["actions"][number]): string {
  if (action.id === "forwarding_url") {
    return `${action.id} ${action.value.status_code ?? 301} ${action.value.url}`;
  }
  const { id, value = "" } = action;
  return `${id} ${typeof value === "string" ? value : JSON.stringify(value)}`.trim();
}

function parseValue(id: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw fieldError("actions", `The value of ${id} is neither a number nor valid JSON.`);
  }
}

function actionOf(line: string) {
  const [, id = "", text = ""] = /^(\S+)\s*(.*)$/.exec(line) ?? [];
  if (id !== "forwarding_url") {
    return { id, value: /^(?:\d+$|\{)/.test(text) ? parseValue(id, text) : text || undefined };
  }
  const [, status = 301, url] = /^(?:(\d{3})\s+)?(.*)$/.exec(text) ?? [];
  return { id, value: { url, status_code: Number(status) } };
}

const bodyOf = (form: Record<"target" | "actions" | "priority", string>) => ({
  targets: [{ target: "url", constraint: { operator: "matches", value: form.target } }],
  actions: splitLines(form.actions).map(actionOf),
  priority: Number(form.priority),
});

const pathOf = ({ id }: PageRule) => zonePath(`/pagerules/${id}`);

const entriesOf = (all: PageRule[] | null) => all ?? [];
const toText = (now: PageRule) =>
  `${targetOf(now)}: ${now.actions.map(lineOf).join(", ")}, at priority ${now.priority}`;

function overwriting(pageRule: PageRule): Change<PageRule[]> {
  return { ...replacement(entriesOf, pageRule.id, toText), path: pathOf(pageRule) };
}

export function PageRules() {
  const list = useDocument<PageRule[]>(zonePath("/pagerules"));
  const mayWrite = may("rules.page:write");
  const [editing, edit] = useState<{ pageRule?: PageRule }>();
  const [error, setError] = useState<Error>();

  function save(body: object, edits: object) {
    const saved = list.data?.find(({ id }) => id === editing?.pageRule?.id);
    return list.save(
      saved
        ? { ...overwriting(saved), method: "PATCH", body: edits }
        : addition(entriesOf, list.data, { ...body, status: "active" }),
    );
  }

  function toggle(pageRule: PageRule, on: boolean) {
    setError(undefined);
    const body = { status: on ? "active" : "disabled" };
    return list.save({ path: pathOf(pageRule), method: "PATCH", body }).catch(setError);
  }

  const controls = (pageRule: PageRule) => (
    <div class="firewall-controls">
      <Button
        variant="quiet"
        icon={Pencil}
        label="Edit"
        disabled={list.isSaving}
        onClick={() => edit({ pageRule })}
      />
      <ConfirmButton
        variant="quiet"
        icon={Trash2}
        label="Delete"
        disabled={list.isSaving}
        question="Delete this Page Rule?"
        consequence={targetOf(pageRule)}
        confirm="Delete Page Rule"
        onConfirm={() => list.save({ ...overwriting(pageRule), method: "DELETE" })}
      />
    </div>
  );
  const checkbox = (pageRule: PageRule) => (
    <Toggle
      label={`Enable ${targetOf(pageRule)}`}
      checked={pageRule.status === "active"}
      disabled={!mayWrite}
      onChange={(on) => toggle(pageRule, on)}
    />
  );
  const summary = (pageRule: PageRule) => (
    <>
      <strong>{targetOf(pageRule)}</strong>
      <code class="firewall-code">{pageRule.actions.map(lineOf).join("\n")}</code>
    </>
  );

  return (
    <Card
      title="Page Rules"
      description="Of those that match a URL, only the one of the highest priority applies. Other rules override it."
      actions={
        mayWrite && (
          <Button icon={Plus} onClick={() => edit({})}>
            Add Page Rule
          </Button>
        )
      }
    >
      <ErrorNotice error={error} />
      <Async of={list}>
        {(pageRules) => (
          <div class="firewall-rules">
            <Table
              label="Page Rules"
              rows={pageRules ?? []}
              rowKey={({ id }) => id}
              empty={<Empty title="No Page Rules yet" />}
              columns={[
                { header: "On", cell: checkbox },
                { header: "Rule", wide: true, cell: summary },
                { header: "Priority", end: true, cell: ({ priority }) => priority },
                ...(mayWrite ? [{ header: "Change", end: true, cell: controls }] : []),
              ]}
            />
          </div>
        )}
      </Async>
      {editing && (
        <Editor pageRule={editing.pageRule} onSave={save} onClose={() => edit(undefined)} />
      )}
    </Card>
  );
}

function Editor(props: {
  pageRule?: PageRule;
  onSave: (body: object, edits: object) => Promise<unknown>;
  onClose: () => void;
}) {
  const { pageRule } = props;
  const opened = {
    target: pageRule ? targetOf(pageRule) : "",
    actions: pageRule?.actions.map(lineOf).join("\n") ?? "",
    priority: String(pageRule?.priority ?? 1),
  };
  const [target, setTarget] = useState(opened.target);
  const [actions, setActions] = useState(opened.actions);
  const [priority, setPriority] = useState(opened.priority);
  const save = useAction(async () => {
    const body = bodyOf({ target, actions, priority });
    await props.onSave(body, edited(bodyOf(opened), body));
    props.onClose();
  });
  return (
    <Dialog title={`${pageRule ? "Edit" : "Add"} Page Rule`} onClose={props.onClose}>
      <Form
        action={save}
        locks
        submit="Save Page Rule"
        buttons={<Button onClick={props.onClose}>Cancel</Button>}
      >
        <TextField
          label="URL"
          path="targets.0.constraint.value"
          placeholder="*example.com/blog/*"
          mono
          required
          value={target}
          onChange={setTarget}
        />
        <TextArea
          label="Actions"
          path="actions"
          hint="One to a line: its name, then its value."
          mono
          required
          value={actions}
          onChange={setActions}
        />
        <Row>
          {Object.entries(TEMPLATES).map(([title, lines]) => (
            <button key={title} type="button" class="chip" onClick={() => setActions(lines)}>
              {title}
            </button>
          ))}
        </Row>
        <TextField
          label="Priority"
          path="priority"
          type="number"
          required
          value={priority}
          onChange={setPriority}
        />
      </Form>
    </Dialog>
  );
}
