import type { HashList } from "@selvedge/contract/matcher";
import { DEFAULT_THRESHOLD, MAX_THRESHOLD } from "@selvedge/hash-match/hash";
import { Download, Pencil, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  apiFetch,
  Button,
  Checkbox,
  type Column,
  ConfirmButton,
  Dialog,
  ErrorNotice,
  Form,
  formatTime,
  Row,
  saveFile,
  Table,
  TextField,
  useAction,
  zoneApi,
  zonePath,
} from "../../kit/index.ts";
import { listPath } from "./list-api.ts";

export function ListTable(props: {
  lists: HashList[];
  chosen: string | undefined;
  onChoose: (name: string) => void;
  onChange: () => void;
}) {
  const [editing, setEditing] = useState<HashList>();
  const download = useAction(async (name: string) => {
    const response = await apiFetch(zonePath(`${listPath(name)}/hashes`));
    saveFile(`${name}.txt`, await response.blob());
  });
  const choice = ({ name }: HashList) => (
    <label class="checkbox">
      <input
        type="radio"
        name="list"
        checked={name === props.chosen}
        onChange={() => props.onChoose(name)}
      />
      <strong>{name}</strong>
    </label>
  );
  const actions = (list: HashList) => (
    <>
      <Button
        variant="quiet"
        icon={Pencil}
        label={`Edit ${list.name}`}
        onClick={() => setEditing(list)}
      />
      <Button
        variant="quiet"
        icon={Download}
        label={`Export ${list.name}`}
        busy={download.pending}
        onClick={() => download.run(list.name)}
      />
      <ConfirmButton
        variant="quiet"
        icon={Trash2}
        label={`Delete ${list.name}`}
        question={`Delete ${list.name}?`}
        consequence="All its hashes are erased."
        confirm="Delete list"
        onConfirm={() => zoneApi(listPath(list.name), { method: "DELETE" }).then(props.onChange)}
      />
    </>
  );
  const columns: Column<HashList>[] = [
    { header: "Name", cell: choice },
    { header: "Description", cell: (list) => list.description },
    { header: "Entries", end: true, cell: (list) => list.count.toLocaleString() },
    { header: "Edited copies", cell: describeVariants },
    { header: "Threshold", end: true, cell: (list) => list.threshold },
    { header: "Changed", end: true, cell: (list) => formatTime(list.modified_on) },
    { header: "Actions", end: true, cell: actions },
  ];
  return (
    <>
      <ErrorNotice error={download.error} />
      <Table label="Hash lists" rows={props.lists} rowKey={({ name }) => name} columns={columns} />
      {editing && (
        <ListDialog list={editing} onClose={() => setEditing(undefined)} onSaved={props.onChange} />
      )}
    </>
  );
}

function describeVariants({ variants, count, with_variants }: HashList): string {
  if (!variants) return "Off";
  return with_variants < count ? `On; crops of ${with_variants.toLocaleString()}` : "On";
}

/** Edits `list`, or without one creates a list whose name is not `taken`. */
export function ListDialog(props: {
  list?: HashList;
  taken?: string[];
  onClose: () => void;
  onSaved: (name: string) => void;
}) {
  const { list } = props;
  const [name, setName] = useState(list?.name ?? "");
  const [description, setDescription] = useState(list?.description ?? "");
  const [threshold, setThreshold] = useState(String(list?.threshold ?? DEFAULT_THRESHOLD));
  const [variants, setVariants] = useState(list?.variants ?? true);
  const save = useAction(async () => {
    const trimmed = name.trim();
    if (props.taken?.includes(trimmed))
      throw new Error(`There is already a list named ${trimmed}.`);
    const body = { description, threshold: Number(threshold), variants };
    await zoneApi(listPath(trimmed), { method: "PUT", body });
    props.onSaved(trimmed);
    props.onClose();
  });
  return (
    <Dialog title={list ? `Edit ${list.name}` : "New list"} onClose={props.onClose}>
      <Form onSubmit={save.run}>
        {!list && (
          <TextField
            label="Name"
            hint="Letters, digits, dots, hyphens and underscores."
            required
            mono
            value={name}
            onChange={setName}
          />
        )}
        <TextField label="Description" value={description} onChange={setDescription} />
        <TextField
          label="Threshold"
          hint="The greatest distance that matches. Copies are mostly within 100 and crops within 200. Unrelated pictures are about 800 apart."
          type="number"
          min={0}
          max={MAX_THRESHOLD}
          step="any"
          required
          value={threshold}
          onChange={setThreshold}
        />
        <Checkbox
          label="Recognise edited copies"
          hint="Mirrors, turns, borders, captions and crops. Crops are recognised for images that are added while this is on."
          checked={variants}
          onChange={setVariants}
        />
        <ErrorNotice error={save.error} />
        <Row>
          <Button type="submit" variant="primary" busy={save.pending}>
            {list ? "Save" : "Create list"}
          </Button>
        </Row>
      </Form>
    </Dialog>
  );
}
