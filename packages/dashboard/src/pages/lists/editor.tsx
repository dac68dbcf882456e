import { useState } from "preact/hooks";
import {
  api,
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
} from "../../kit/index.ts";
import { Items } from "./items.tsx";
import { KINDS, type ListSummary } from "./kinds.ts";

export function ListEditor(props: { path: string; list: ListSummary; onDone: () => void }) {
  const { list, onDone } = props;
  const path = `${props.path}/${list.id}/items`;
  const [text, setText] = useState("");
  const [file, setFile] = useState<File>();
  const [replace, setReplace] = useState(false);
  // The API reads the file itself, so that its errors name the file's own lines.
  const save = useAction(async () => {
    await api(path, { method: replace ? "PUT" : "POST", body: file ?? text });
    onDone();
  });
  const { example, format } = KINDS[list.kind];
  return (
    <Dialog title={`$${list.name}`} onClose={onDone}>
      <div class="list-editor stack">
        <Form onSubmit={save.run}>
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
          {list.num_items > 0 && (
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
        {list.num_items > 0 && <Items path={path} list={list} />}
      </div>
    </Dialog>
  );
}
