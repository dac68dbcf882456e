import type { Screening } from "@selvedge/contract/matcher";
import { useState } from "preact/hooks";
import {
  Async,
  Button,
  Card,
  Checkbox,
  ErrorNotice,
  Form,
  Grid,
  Notice,
  Row,
  Select,
  useAction,
  useResource,
  zoneApi,
} from "../../kit/index.ts";

const PATH = "/settings/image_screening";

const MODES = [
  { value: "off", label: "Off" },
  { value: "log", label: "Log matches" },
  { value: "block", label: "Block matches" },
] as const;

export function ScreeningCard({ names }: { names: string[] }) {
  const setting = useResource((signal) => zoneApi<{ value: Screening }>(PATH, { signal }));
  return (
    <Card
      title="Screening at the edge"
      description="Check images as they pass through the site."
      actions={<a href="#/firewall?source=hashList">See matches</a>}
    >
      <Async of={setting}>{({ value }) => <ScreeningForm saved={value} names={names} />}</Async>
    </Card>
  );
}

function ScreeningForm({ saved, names }: { saved: Screening; names: string[] }) {
  const [draft, setDraft] = useState(saved);
  const list = names.find((name) => name === draft.list) ?? "";
  const save = useAction(async () => {
    if (!list && draft.mode !== "off") throw new Error("Choose the list to check against.");
    return zoneApi(PATH, { method: "PATCH", body: { value: draft } });
  });
  const edit =
    <Key extends keyof Screening>(key: Key) =>
    (value: Screening[Key]) => {
      save.reset();
      setDraft({ ...draft, [key]: value });
    };
  return (
    <Form onSubmit={save.run}>
      <Grid>
        <Select label="Mode" options={MODES} value={draft.mode} onChange={edit("mode")} />
        <Select
          label="Check against"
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
      <ErrorNotice error={save.error} />
      {save.result !== undefined && <Notice tone="good">Saved.</Notice>}
      <Row>
        <Button type="submit" variant="primary" busy={save.pending}>
          Save screening
        </Button>
      </Row>
    </Form>
  );
}
