import "./settings.css";
import { useState } from "preact/hooks";
import {
  Async,
  Badge,
  Button,
  Card,
  Empty,
  Form,
  humanize,
  Page,
  Row,
  Select,
  settingChange,
  TextArea,
  TextField,
  useAction,
  useDocument,
  useResource,
  zoneApi,
  zonePath,
} from "../../kit/index.ts";
import { editorFor, type Schema } from "./editor.ts";
import { AFFECTS_STORED, PurgeOffer } from "./purge-offer.tsx";

interface Setting {
  id: string;
  path: string;
  area: string;
  title: string;
  description: string;
  value: unknown;
  default: unknown;
  editable: boolean;
  schema: Schema;
}

export function SettingsPage() {
  const settings = useResource((signal) => zoneApi<Setting[]>("/settings", { signal }));
  return (
    <Page title="Settings" description="A change reaches every data centre within seconds.">
      <Async of={settings}>
        {(all) =>
          all.length === 0 ? (
            <Empty title="This token may not read any setting" />
          ) : (
            [...Map.groupBy(all, ({ area }) => area)].map(([area, group]) => (
              <Card key={area} title={humanize(area)}>
                {group.map((setting) => (
                  <SettingRow key={setting.id} setting={setting} />
                ))}
              </Card>
            ))
          )
        }
      </Async>
    </Page>
  );
}

function SettingRow({ setting }: { setting: Setting }) {
  const { id, schema } = setting;
  const { control, choices = [], toText, fromText } = editorFor(schema);
  const stored = useDocument<{ value: unknown }>(zonePath(`/${setting.path}`), setting);
  const saved = toText((stored.data ?? setting).value);
  const [text, setText] = useState(saved);
  const save = useAction(async () => {
    const now = await stored.save(settingChange(fromText(text), toText));
    // Whatever was typed in the meantime stays.
    if (now) setText((typed) => (typed === text ? toText(now.value) : typed));
    return true;
  });

  const label = setting.title.charAt(0).toUpperCase() + setting.title.slice(1);
  const hint = (
    <>
      {setting.description} <code>{id}</code>
    </>
  );
  const field = { label, hint, path: "value", value: text, onChange: setText };
  const initial = toText(setting.default);
  return (
    <fieldset class="setting" disabled={!setting.editable}>
      <Form action={save}>
        {control === "choice" && <Select {...field} options={choices} />}
        {control === "number" && (
          <TextField
            {...field}
            type="number"
            required
            min={schema.minimum}
            max={schema.maximum}
            step={schema.type === "integer" ? 1 : "any"}
          />
        )}
        {control === "text" && <TextField {...field} />}
        {control === "lines" && <TextArea {...field} rows={3} mono placeholder="One a line" />}
        {control === "json" && <TextArea {...field} mono />}
        <Row>
          {text === saved && save.result && (
            <span role="status">
              <Badge tone="good">Saved</Badge>
            </span>
          )}
          {setting.editable && text !== initial && (
            <Button variant="quiet" onClick={() => setText(initial)}>
              Use the default
            </Button>
          )}
          {(text !== saved || save.error) && (
            <Button type="submit" variant="primary" busy={save.pending}>
              Save
            </Button>
          )}
        </Row>
      </Form>
      {save.result && AFFECTS_STORED.has(id) && <PurgeOffer />}
    </fieldset>
  );
}
