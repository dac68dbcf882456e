import type { ItemInput, NamedList } from "@selvedge/rules";
import { Pencil, Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  Async,
  api,
  Button,
  Card,
  ConfirmButton,
  Dialog,
  Empty,
  ErrorNotice,
  Form,
  formatCount,
  Row,
  Select,
  Table,
  TextArea,
  TextField,
  useAction,
  useResource,
  zoneApi,
} from "../../kit/index.ts";
import { formatItems, parseItems } from "./list-text.ts";

type List = NamedList & { num_items: number; num_referencing_filters: number };

/** The most that all lists hold, so one page has every item. */
const ALL_ITEMS = 10_000;

const KINDS = [
  { value: "ip", label: "IP addresses and ranges" },
  { value: "asn", label: "AS numbers" },
  { value: "hostname", label: "Host names" },
] as const;

export function Lists() {
  const zone = useResource((signal) => zoneApi<{ account: { id: string } }>("", { signal }));
  return (
    <Async of={zone}>
      {({ account }) => <ListsCard path={`/accounts/${account.id}/rules/lists`} />}
    </Async>
  );
}

function ListsCard({ path }: { path: string }) {
  const lists = useResource((signal) => api<List[]>(path, { signal }));
  const [open, setOpen] = useState<List>();
  const [adding, setAdding] = useState(false);
  const show = (list?: List) => {
    setAdding(false);
    setOpen(list);
    lists.reload();
  };
  const controls = (list: List) => (
    <div class="firewall-controls">
      <Button variant="quiet" icon={Pencil} label="Edit items" onClick={() => setOpen(list)} />
      <ConfirmButton
        variant="quiet"
        icon={Trash2}
        label="Delete"
        question={`Delete $${list.name}?`}
        confirm="Delete list"
        onConfirm={() => api(`${path}/${list.id}`, { method: "DELETE" }).then(lists.reload)}
      />
    </div>
  );
  return (
    <Card
      title="Lists"
      description="Long sets that rules share, as in: ip.src in $office."
      actions={
        <Button icon={Plus} onClick={() => setAdding(true)}>
          Add list
        </Button>
      }
    >
      <Async of={lists}>
        {(rows) => (
          <Table
            label="Lists"
            rows={rows}
            rowKey={(list) => list.id}
            empty={<Empty title="No lists yet">Keep addresses to allow or to block here.</Empty>}
            columns={[
              { header: "Name", cell: (list) => <code class="firewall-code">${list.name}</code> },
              {
                header: "Holds",
                cell: ({ kind }) => KINDS.find(({ value }) => value === kind)?.label,
              },
              { header: "Items", end: true, cell: (list) => formatCount(list.num_items) },
              { header: "Rules", end: true, cell: (list) => list.num_referencing_filters },
              { header: "Change", end: true, cell: controls },
            ]}
          />
        )}
      </Async>
      {adding && <NewList path={path} onCreated={show} onClose={() => setAdding(false)} />}
      {open && <Items path={path} list={open} onDone={() => show()} />}
    </Card>
  );
}

function NewList(props: { path: string; onCreated: (list: List) => void; onClose: () => void }) {
  const [name, setName] = useState("");
  const [kind, setKind] = useState<List["kind"]>("ip");
  const create = useAction(async () =>
    props.onCreated(await api<List>(props.path, { body: { name, kind } })),
  );
  return (
    <Dialog title="Add list" onClose={props.onClose}>
      <Form onSubmit={create.run}>
        <TextField
          label="Name"
          hint="a-z, 0-9 and _"
          mono
          required
          value={name}
          onChange={setName}
        />
        <Select label="Holds" value={kind} options={KINDS} onChange={setKind} />
        <ErrorNotice error={create.error} />
        <Row>
          <Button type="submit" variant="primary" busy={create.pending}>
            Create list
          </Button>
        </Row>
      </Form>
    </Dialog>
  );
}

function Items({ path, list, onDone }: { path: string; list: List; onDone: () => void }) {
  const itemsPath = `${path}/${list.id}/items`;
  const items = useResource((signal) =>
    api<ItemInput[]>(itemsPath, { query: { per_page: ALL_ITEMS }, signal }).then(formatItems),
  );
  const [edited, setEdited] = useState<string>();
  const save = useAction(async (text: string) => {
    await api(itemsPath, { method: "PUT", body: parseItems(text, list.kind) });
    onDone();
  });
  return (
    <Dialog title={`$${list.name}`} onClose={onDone}>
      <Async of={items}>
        {(stored) => (
          <Form onSubmit={() => save.run(edited ?? stored)}>
            <TextArea
              label="Items"
              hint="One to a line. # starts a comment."
              mono
              rows={12}
              value={edited ?? stored}
              onChange={setEdited}
            />
            <ErrorNotice error={save.error} />
            <Row>
              <Button type="submit" variant="primary" busy={save.pending}>
                Save items
              </Button>
            </Row>
          </Form>
        )}
      </Async>
    </Dialog>
  );
}
