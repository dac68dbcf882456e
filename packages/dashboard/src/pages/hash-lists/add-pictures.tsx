import { useState } from "preact/hooks";
import { Field, Notice, useAction, zoneApi } from "../../kit/index.ts";
import { type ListProps, listPath } from "./list-api.ts";

/** Lists the chosen pictures one by one. One that is refused does not stop the rest. */
export function AddPictures({ list, onChange }: ListProps) {
  const [progress, setProgress] = useState("");
  const add = useAction(async (files: File[]) => {
    const refusals: string[] = [];
    for (const [index, file] of files.entries()) {
      setProgress(`Adding ${index + 1} of ${files.length}…`);
      const request = { body: file, query: { label: file.name } };
      await zoneApi(`${listPath(list.name)}/images`, request).catch((error: Error) =>
        refusals.push(`${file.name}: ${error.message}`),
      );
    }
    setProgress(`${files.length - refusals.length} of ${files.length} listed.`);
    onChange();
    return refusals;
  });
  return (
    <>
      <Field label="Pictures to add" hint="Each is labelled with its file's name.">
        {(control) => (
          <input
            {...control}
            type="file"
            accept="image/*"
            multiple
            disabled={add.pending}
            onChange={({ currentTarget }) => {
              const files = [...(currentTarget.files ?? [])];
              currentTarget.value = "";
              if (files.length > 0) add.run(files);
            }}
          />
        )}
      </Field>
      {progress && <Notice tone={add.result?.length ? "warn" : "info"}>{progress}</Notice>}
      {add.result?.map((refusal) => (
        <Notice key={refusal} tone="bad">
          {refusal}
        </Notice>
      ))}
    </>
  );
}
