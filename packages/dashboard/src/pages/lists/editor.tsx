import { useState } from "preact/hooks";
import {
  Button,
  Checkbox,
  Dialog,
  ErrorNotice,
  FileField,
  Form,
  formatCount,
  Row,
  TextArea,
  useAction,
  useDocument,
} from "../../kit/index.ts";
import { Items } from "./items.tsx";
import { DISCARDING, KINDS, type ListSummary } from "./kinds.ts";

export function ListEditor(props: { path: string; list: ListSummary; onDone: () => void }) {
  const { onDone } = props;
  const stored = useDocument<ListSummary>(`${props.path}/${props.list.id}`);
  const list = stored.data ?? props.list;
  const path = `${props.path}/${list.id}/items`;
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
        <Form onSubmit={save.run} locked={save.pending}>
          {!file && (
            <TextArea
              label="Items"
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
            hint="In the same form, or JSON. Up to 40 MB."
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
          <ErrorNotice error={save.error} />
          <Row>
            <Button type="submit" variant="primary" busy={save.pending}>
              Save items
            </Button>
          </Row>
        </Form>
        {list.num_items > 0 && <Items path={path} list={list} onRemove={remove} />}
      </div>
    </Dialog>
  );
}
