import type { Screening } from "@selvedge/contract/matcher";
import { useState } from "preact/hooks";
import {
  Async,
  Card,
  Checkbox,
  Form,
  fieldError,
  Grid,
  may,
  Notice,
  Select,
  settingChange,
  useAction,
  useDocument,
  zonePath,
} from "../../kit/index.ts";

const MODES = [
  { value: "off", label: "Off" },
  { value: "log", label: "Log matches" },
  { value: "block", label: "Block matches" },
] as const;

const describe = ({ mode, list }: Screening) => (mode === "off" ? mode : `${mode} ${list}`);

export function ScreeningCard({ names }: { names: string[] }) {
  const setting = useDocument<{ value: Screening }>(zonePath("/settings/image_screening"));
  return (
    <Card
      title="Screening at the edge"
      description="Check images as they pass through the site."
      actions={may("analytics:read") && <a href="#/firewall?source=hashList">See matches</a>}
    >
      <Async of={setting}>
        {(loaded) =>
          loaded && (
            <ScreeningForm
              saved={loaded.value}
              names={names}
              onSave={(value) => setting.save(settingChange(value, describe))}
            />
          )
        }
      </Async>
    </Card>
  );
}

function ScreeningForm({
  saved,
  names,
  onSave,
}: {
  saved: Screening;
  names: string[];
  onSave(value: Screening): Promise<unknown>;
}) {
  const mayWrite = may("hash_lists:write");
  const [draft, setDraft] = useState(saved);
  const list = names.find((name) => name === draft.list) ?? "";
  const save = useAction(async () => {
    if (!list && draft.mode !== "off")
      throw fieldError("value.list", "Choose the list to check against.");
    await onSave(draft);
    return draft;
  });
  const edit =
    <Key extends keyof Screening>(key: Key) =>
    (value: Screening[Key]) => {
      setDraft({ ...draft, [key]: value });
    };
  return (
    <fieldset disabled={!mayWrite}>
      <Form action={save} submit={mayWrite ? "Save screening" : undefined}>
        <Grid>
          <Select label="Mode" options={MODES} value={draft.mode} onChange={edit("mode")} />
          <Select
            label="Check against"
            path="value.list"
            options={list ? names : [{ value: "", label: "Choose a list" }, ...names]}
            value={list}
            onChange={edit("list")}
          />
        </Grid>
        <Checkbox label="Uploads" checked={draft.uploads} onChange={edit("uploads")} />
        <Checkbox
          label="Images that the site serves"
          checked={draft.responses}
          onChange={edit("responses")}
        />
        <Checkbox
          label="When blocking, also refuse images that cannot be checked"
          hint="Without this, padding a file gets it through. Either way, a firewall event gives the cause."
          checked={draft.fail_closed}
          onChange={edit("fail_closed")}
        />
        {save.result === draft && <Notice tone="good">Saved.</Notice>}
      </Form>
    </fieldset>
  );
}
