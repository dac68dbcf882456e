import { HASH_DIGITS } from "@selvedge/hash-match/hash";
import { useState } from "preact/hooks";
import {
  Button,
  Card,
  ConfirmButton,
  FileField,
  Form,
  Notice,
  Row,
  Stack,
  TextField,
  useAction,
  zoneApi,
} from "../../kit/index.ts";
import { AddPictures } from "./add-pictures.tsx";
import { type ListProps, listPath } from "./list-api.ts";

const HASH = new RegExp(`^(?:\\s*[0-9a-f]){${HASH_DIGITS}}\\s*$`, "i");

export function EntriesCard({ list, onChange }: ListProps) {
  const path = `${listPath(list.name)}/hashes`;
  const [file, setFile] = useState<File>();
  // Even an import that fails has stored the lines before its bad one.
  const upload = useAction(() =>
    zoneApi<{ added: number; duplicates: number }>(path, { body: file }).finally(onChange),
  );
  const [entry, setEntry] = useState("");
  const [removed, setRemoved] = useState<number>();
  const remove = async () => {
    const body = HASH.test(entry) ? { hashes: [entry] } : { labels: [entry] };
    setRemoved((await zoneApi<{ removed: number }>(path, { method: "DELETE", body })).removed);
    onChange();
  };

  return (
    <Card title="Add and remove" description={`Change what ${list.name} recognises.`}>
      <Stack>
        <AddPictures list={list} onChange={onChange} />
        <Form action={upload}>
          <FileField
            label="File of hashes"
            path="hashes"
            hint={`On each line, ${HASH_DIGITS} hex digits and then an optional label. Safe to repeat.`}
            value={file}
            onChange={setFile}
          />
          <Row>
            <Button type="submit" disabled={!file} busy={upload.pending}>
              Import
            </Button>
          </Row>
        </Form>
        {upload.result && (
          <Notice tone="good">
            {upload.result.added.toLocaleString()} added,{" "}
            {upload.result.duplicates.toLocaleString()} already listed.
          </Notice>
        )}
        <TextField label="Hash or label to remove" mono value={entry} onChange={setEntry} />
        <Row>
          <ConfirmButton
            disabled={entry.trim() === ""}
            question={`Remove from ${list.name}?`}
            consequence="Every entry with this hash or label is erased."
            confirm="Remove entries"
            onConfirm={remove}
          >
            Remove
          </ConfirmButton>
        </Row>
        {removed !== undefined && (
          <Notice tone={removed > 0 ? "good" : "warn"}>{removed.toLocaleString()} removed.</Notice>
        )}
      </Stack>
    </Card>
  );
}
