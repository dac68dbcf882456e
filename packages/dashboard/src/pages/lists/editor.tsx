import { useState } from "preact/hooks";
import {
  Checkbox,
  Dialog,
  FileField,
  Form,
  formatCount,
  TextArea,
  useAction,
  useDocument,
} from "../../kit/index.ts";
import { Items } from "./items.tsx";
import { DISCARDING, KINDS, type ListSummary, listsPath } from "./kinds.ts";

export function ListEditor(props: { list: ListSummary; mayWrite: boolean; onDone: () => void }) {
  const { mayWrite, onDone } = props;
  const stored = useDocument<ListSummary>(`${listsPath()}/${props.list.id}`);
  const list = stored.data ?? props.list;
  const path = `${listsPath()}/${list.id}/items`;
  const [text, setText] = useState("");
  const [file, setFile] = useState<File>();
  const [replace, setReplace] = useState(false);
  // The API reads the file itself, so that its errors name the file's own lines.
  const save = useAction(async () => {
    const body = file ?? text;
    await stored.save(
      replace ? { ...DISCARDING, path, method: "PUT", body } : { path, method: "POST", body },
    );
    onDone();
  });
  const remove = (id?: string) =>
    stored.save({ path, method: "DELETE", body: { items: [{ id }] } });
  const { example, format } = KINDS[list.kind];
  return (
    <Dialog title={`$${list.name}`} onClose={onDone}>
      <div class="list-editor stack">
        {mayWrite && (
          <Form action={save} locks submit="Save items">
            {!file && (
              <TextArea
                label="Items"
                path="items"
                hint={format}
                placeholder={example}
                mono
                required
                value={text}
                onChange={setText}
              />
            )}
            <FileField
              label="Import a file"
              path={file && "items"}
              hint="In the same form, or JSON. Up to 40 MB."
              value={file}
              onChange={setFile}
            />
            {stored.data && (list.num_items > 0 || replace) && (
              <Checkbox
                label="Replace what is listed"
                hint={`The list has ${formatCount(list.num_items)} now. Those that are not given again are removed.`}
                checked={replace}
                onChange={setReplace}
              />
            )}
          </Form>
        )}
        {(list.num_items > 0 || !mayWrite) && (
          <Items path={path} list={list} onRemove={mayWrite ? remove : undefined} />
        )}
      </div>
    </Dialog>
  );
}
