import type { HashList } from "@selvedge/contract/matcher";
import { Download, Pencil, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  apiFetch,
  Button,
  type Change,
  type Column,
  ConfirmButton,
  ErrorNotice,
  formatTime,
  may,
  saveDocument,
  saveFile,
  Table,
  useAction,
  zonePath,
} from "../../kit/index.ts";
import { listPath } from "./list-api.ts";
import { ListDialog } from "./list-dialog.tsx";

const DELETION: Change<HashList> = {
  method: "DELETE",
  part: (list) => list?.modified_on,
  describe: (list) =>
    list ? `It has ${list.count.toLocaleString()} now.` : "It has been deleted.",
};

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
        consequence={`All its hashes are erased. It has ${list.count.toLocaleString()}.`}
        confirm="Delete list"
        onConfirm={() =>
          saveDocument(zonePath(listPath(list.name)), list, DELETION).finally(props.onChange)
        }
      />
    </>
  );
  const columns: Column<HashList>[] = [
    { header: "Name", wide: true, cell: choice },
    { header: "Description", wide: true, cell: (list) => list.description },
    { header: "Entries", end: true, cell: (list) => list.count.toLocaleString() },
    { header: "Edited copies", cell: describeVariants },
    { header: "Threshold", end: true, cell: (list) => list.threshold },
    { header: "Changed", end: true, cell: (list) => formatTime(list.modified_on) },
    ...(may("hash_lists:write") ? [{ header: "Actions", end: true, cell: actions }] : []),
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
