import type { HashList } from "@selvedge/contract/matcher";
import { DEFAULT_THRESHOLD, MAX_THRESHOLD } from "@selvedge/hash-match/hash";
import { useState } from "preact/hooks";
import {
  Checkbox,
  Dialog,
  Form,
  fieldError,
  TextField,
  useAction,
  useDocument,
  zonePath,
} from "../../kit/index.ts";
import { listPath } from "./list-api.ts";

const settingsOf = (list: HashList | null) =>
  list && { description: list.description, threshold: list.threshold, variants: list.variants };

function describe(list: HashList | null): string {
  if (!list) return "It has been deleted.";
  const copies = list.variants ? "with" : "without";
  return `${list.name} is now “${list.description}”, at threshold ${list.threshold}, ${copies} edited copies.`;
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
  const trimmed = name.trim();
  const stored = useDocument<HashList>(zonePath(listPath(trimmed)), list ?? null);
  const save = useAction(async () => {
    // A browser would take it for a part of the API's path.
    if (/^\.{0,2}$/.test(trimmed)) throw fieldError("name", "Start it with a letter or a digit.");
    if (props.taken?.includes(trimmed))
      throw fieldError("name", `There is already a list named ${trimmed}.`);
    const body = { description, threshold: Number(threshold), variants };
    const isDone = (now: HashList | null) =>
      JSON.stringify(settingsOf(now)) === JSON.stringify(body);
    await stored.save({ method: "PUT", body, part: settingsOf, describe, isDone });
    props.onSaved(trimmed);
    props.onClose();
  });
  return (
    <Dialog title={list ? `Edit ${list.name}` : "New list"} onClose={props.onClose}>
      <Form action={save} locks submit={list ? "Save" : "Create list"}>
        {!list && (
          <TextField
            label="Name"
            path="name"
            hint="Letters, digits, dots, hyphens and underscores."
            required
            mono
            value={name}
            onChange={setName}
          />
        )}
        <TextField
          label="Description"
          path="description"
          value={description}
          onChange={setDescription}
        />
        <TextField
          label="Threshold"
          path="threshold"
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
      </Form>
    </Dialog>
  );
}
