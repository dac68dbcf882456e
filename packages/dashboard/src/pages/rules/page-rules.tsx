import type { PageRule } from "@selvedge/rules";
import { Pencil, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  Async,
  Button,
  Card,
  ConfirmButton,
  Dialog,
  Empty,
  ErrorNotice,
  Form,
  Row,
  splitLines,
  Table,
  TextArea,
  TextField,
  useAction,
  useResource,
  zoneApi,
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

function actionOf(line: string) {
  const [, id, text = ""] = /^(\S+)\s*(.*)$/.exec(line) ?? [];
  if (id !== "forwarding_url") {
    return { id, value: /^(?:\d+$|\{)/.test(text) ? JSON.parse(text) : text || undefined };
  }
  const [, status = 301, url] = /^(?:(\d{3})\s+)?(.*)$/.exec(text) ?? [];
  return { id, value: { url, status_code: Number(status) } };
}

export function PageRules() {
  const list = useResource((signal) => zoneApi<PageRule[]>("/pagerules", { signal }));
  const [editing, edit] = useState<{ pageRule?: PageRule }>();

  async function send(method: "POST" | "PATCH" | "DELETE", pageRule?: PageRule, body?: object) {
    await zoneApi(pageRule ? `/pagerules/${pageRule.id}` : "/pagerules", { method, body });
    list.reload();
  }
  const toggle = useAction((pageRule: PageRule) =>
    send("PATCH", pageRule, { status: pageRule.status === "active" ? "disabled" : "active" }),
  );

  const controls = (pageRule: PageRule) => (
    <div class="firewall-controls">
      <Button variant="quiet" icon={Pencil} label="Edit" onClick={() => edit({ pageRule })} />
      <ConfirmButton
        variant="quiet"
        icon={Trash2}
        label="Delete"
        question="Delete this Page Rule?"
        consequence={targetOf(pageRule)}
        confirm="Delete Page Rule"
        onConfirm={() => send("DELETE", pageRule)}
      />
    </div>
  );
  const checkbox = (pageRule: PageRule) => (
    <input
      type="checkbox"
      aria-label={`Enable ${targetOf(pageRule)}`}
      checked={pageRule.status === "active"}
      onChange={() => toggle.run(pageRule)}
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
        <Button icon={Plus} onClick={() => edit({})}>
          Add Page Rule
        </Button>
      }
    >
      <ErrorNotice error={toggle.error} />
      <Async of={list}>
        {(pageRules) => (
          <div class="firewall-rules">
            <Table
              label="Page Rules"
              rows={pageRules}
              rowKey={({ id }) => id}
              empty={<Empty title="No Page Rules yet" />}
              columns={[
                { header: "On", cell: checkbox },
                { header: "Rule", cell: summary },
                { header: "Priority", end: true, cell: ({ priority }) => priority },
                { header: "Change", end: true, cell: controls },
              ]}
            />
          </div>
        )}
      </Async>
      {editing && (
        <Editor
          pageRule={editing.pageRule}
          onSave={(body) => send(editing.pageRule ? "PATCH" : "POST", editing.pageRule, body)}
          onClose={() => edit(undefined)}
        />
      )}
    </Card>
  );
}

function Editor(props: {
  pageRule?: PageRule;
  onSave: (body: object) => Promise<void>;
  onClose: () => void;
}) {
  const { pageRule } = props;
  const [target, setTarget] = useState(pageRule ? targetOf(pageRule) : "");
  const [actions, setActions] = useState(pageRule?.actions.map(lineOf).join("\n") ?? "");
  const [priority, setPriority] = useState(String(pageRule?.priority ?? 1));
  const save = useAction(async () => {
    await props.onSave({
      targets: [{ target: "url", constraint: { operator: "matches", value: target } }],
      actions: splitLines(actions).map(actionOf),
      priority: Number(priority),
      status: pageRule?.status ?? "active",
    });
    props.onClose();
  });
  return (
    <Dialog title={`${pageRule ? "Edit" : "Add"} Page Rule`} onClose={props.onClose}>
      <Form onSubmit={save.run}>
        <TextField
          label="URL"
          placeholder="*example.com/blog/*"
          mono
          required
          value={target}
          onChange={setTarget}
        />
        <TextArea
          label="Actions"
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
          type="number"
          required
          value={priority}
          onChange={setPriority}
        />
        <ErrorNotice error={save.error} />
        <Row>
          <Button type="submit" variant="primary" busy={save.pending}>
            Save Page Rule
          </Button>
          <Button onClick={props.onClose}>Cancel</Button>
        </Row>
      </Form>
    </Dialog>
  );
}
