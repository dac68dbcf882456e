import type { HashMatch } from "@selvedge/contract/matcher";
import { MAX_THRESHOLD } from "@selvedge/hash-match/hash";
import { useEffect, useMemo, useState } from "preact/hooks";
import {
  Async,
  Card,
  Form,
  may,
  Notice,
  TextField,
  useAction,
  useResource,
  zoneApi,
} from "../../kit/index.ts";
import { type ListProps, listPath } from "./list-api.ts";

export function ImageTest(props: ListProps) {
  const [file, setFile] = useState<File>();
  const preview = useMemo(() => file && URL.createObjectURL(file), [file]);
  useEffect(() => () => void (preview && URL.revokeObjectURL(preview)), [preview]);
  return (
    <Card title="Test an image" description={`See whether ${props.list.name} recognises it.`}>
      <div class="stack">
        {/* The input covers the zone, so the browser itself handles drops, clicks and keys. */}
        <label class="drop-zone">
          {preview && <img src={preview} alt="" />}
          <span class="muted">{file?.name ?? "Drop an image here, or choose one"}</span>
          <input
            type="file"
            accept="image/*"
            aria-label="Image to test"
            onChange={(event) => setFile(event.currentTarget.files?.[0] ?? file)}
          />
        </label>
        {file && <Verdict key={preview} file={file} {...props} />}
      </div>
    </Card>
  );
}

function Verdict({ file, list, onChange }: ListProps & { file: File }) {
  const path = listPath(list.name);
  const nearest = useResource(
    async (signal) => {
      const within = (threshold: number) =>
        zoneApi<[HashMatch | null]>(`${path}/match`, { body: file, query: { threshold }, signal });
      const found = await within(list.threshold);
      // The widest threshold tells how near a miss was.
      return found[0] ? found : within(MAX_THRESHOLD);
    },
    [list.modified_on],
  );
  const [label, setLabel] = useState(file.name);
  const add = useAction(() =>
    zoneApi(`${path}/images`, { body: file, query: { label } }).then(onChange),
  );
  const describe = (match: HashMatch) =>
    `${match.label ?? "an unlabelled hash"}, at distance ${Math.round(match.distance)}`;

  return (
    <Async of={nearest}>
      {([match]) =>
        match && match.distance <= list.threshold ? (
          <Notice tone="warn">
            Match: {describe(match)}.
            {match.edits && ` Edits: ${match.edits.join(", ").replaceAll("_", " ")}.`}
          </Notice>
        ) : (
          <>
            <Notice tone="good">
              No match within {list.threshold}.{match && ` The nearest is ${describe(match)}.`}
            </Notice>
            {may("hash_lists:write") && (
              <Form action={add} submit={`Add to ${list.name}`}>
                <TextField label="Label" path="label" value={label} onChange={setLabel} />
              </Form>
            )}
          </>
        )
      }
    </Async>
  );
}
