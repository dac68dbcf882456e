import type { ListKind } from "@selvedge/rules/lists";
import { Eye, Pencil, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  Async,
  api,
  Button,
  Card,
  ConfirmButton,
  Dialog,
  Empty,
  Form,
  formatCount,
  may,
  Select,
  saveDocument,
  Table,
  TextField,
  useAction,
} from "../../kit/index.ts";
import { ListEditor } from "./editor.tsx";
import { DISCARDING, KINDS, type ListSummary, listsPath, useLists } from "./kinds.ts";
import "./lists.css";

const FAMILIES = {
  values: {
    kinds: ["ip", "asn", "hostname"],
    writer: "firewall:write",
    title: "Lists",
    description: "Long sets that rules share, as in: ip.src in $office.",
    empty: "Keep addresses to allow or to block here.",
  },
  redirects: {
    kinds: ["redirect"],
    writer: "rules.redirects:write",
    title: "Redirect lists",
    description: "A list acts once a bulk redirect rule, under Traffic rules, turns it on.",
    empty: "Keep the pages that have moved here.",
  },
} as const;

export function Lists({ of }: { of: keyof typeof FAMILIES }) {
  const { kinds, writer, title, description, empty } = FAMILIES[of];
  const lists = useLists(kinds);
  const mayWrite = may(writer);
  const [open, setOpen] = useState<ListSummary>();
  const [adding, setAdding] = useState(false);
  const show = (list?: ListSummary) => {
    setAdding(false);
    setOpen(list);
    lists.reload();
  };
  const controls = (list: ListSummary) => (
    <div class="list-controls">
      <Button
        variant="quiet"
        icon={mayWrite ? Pencil : Eye}
        label={mayWrite ? "Edit items" : "View items"}
        onClick={() => setOpen(list)}
      />
      {mayWrite && (
        <ConfirmButton
          variant="quiet"
          icon={Trash2}
          label="Delete"
          question={`Delete $${list.name}?`}
          confirm="Delete list"
          onConfirm={() =>
            saveDocument(`${listsPath()}/${list.id}`, list, {
              ...DISCARDING,
              method: "DELETE",
            }).finally(lists.reload)
          }
        />
      )}
    </div>
  );
  return (
    <Card
      title={title}
      description={description}
      actions={
        mayWrite && (
          <Button icon={Plus} onClick={() => setAdding(true)}>
            Add list
          </Button>
        )
      }
    >
      <Async of={lists}>
        {(rows) => (
          <Table
            label="Lists"
            rows={rows}
            rowKey={(list) => list.id}
            empty={<Empty title="No lists yet">{empty}</Empty>}
            columns={[
              {
                header: "Name",
                wide: true,
                cell: (list) => <span class="list-value">${list.name}</span>,
              },
              {
                header: "Holds",
                cell: ({ kind }) => KINDS[kind].label,
              },
              { header: "Items", end: true, cell: (list) => formatCount(list.num_items) },
              { header: "Rules", end: true, cell: (list) => list.num_referencing_filters },
              { header: "Actions", end: true, cell: controls },
            ]}
          />
        )}
      </Async>
      {adding && <NewList kinds={kinds} onCreated={show} onClose={() => show()} />}
      {open && <ListEditor mayWrite={mayWrite} list={open} onDone={() => show()} />}
    </Card>
  );
}

function NewList(props: {
  kinds: readonly [ListKind, ...ListKind[]];
  onCreated: (list: ListSummary) => void;
  onClose: () => void;
}) {
  const [name, setName] = useState("");
  const [kind, setKind] = useState(props.kinds[0]);
  const create = useAction(async () =>
    props.onCreated(await api<ListSummary>(listsPath(), { body: { name, kind } })),
  );
  return (
    <Dialog title="Add list" onClose={props.onClose}>
      <Form action={create} locks submit="Create list">
        <TextField
          label="Name"
          path="name"
          hint="a-z, 0-9 and _"
          mono
          required
          value={name}
          onChange={setName}
        />
        {props.kinds.length > 1 && (
          <Select
            label="Holds"
            value={kind}
            options={props.kinds.map((value) => ({ value, label: KINDS[value].label }))}
            onChange={setKind}
          />
        )}
      </Form>
    </Dialog>
  );
}
