import "./page-speed.css";
import type { Analysis, Saving } from "@selvedge/contract/page-speed";
import { PAGE_REWRITES } from "@selvedge/contract/speed";
import { useState } from "preact/hooks";
import {
  Badge,
  Button,
  Card,
  ErrorNotice,
  Form,
  formatBytes,
  may,
  Page,
  Table,
  TextField,
  useAction,
  useParam,
  useSetting,
  zoneApi,
} from "../../kit/index.ts";
import { Experiment } from "./experiment.tsx";
import { Resources } from "./resources.tsx";

const SETTINGS = [
  ...PAGE_REWRITES.map(({ id, description }) => ({
    id,
    description,
    on: "on",
    area: "speed" as const,
  })),
  {
    id: "polish",
    description: "Recompresses images at their own URLs. The saving is with webp on too.",
    on: "lossy",
    area: "images" as const,
  },
];

export function PageSpeedPage() {
  const [url, setUrl] = useState(useParam("url", "/")[0]);
  const analysis = useAction(() => zoneApi<Analysis>("/speed/analyze", { body: { url } }));
  const savingOf = (id: string) => analysis.result?.savings.find(({ setting }) => setting === id);
  return (
    <Page title="Speed" description="Make the site's pages faster without changing the site.">
      <Card
        title="Analyse a page"
        description="Loads it as a phone would, from the origin and through Selvedge."
      >
        <Form action={analysis}>
          <div class="row analyse">
            <TextField label="Path or URL" path="url" mono required value={url} onChange={setUrl} />
            <Button type="submit" variant="primary" busy={analysis.pending}>
              Analyse
            </Button>
          </div>
        </Form>
      </Card>
      <Card
        title="Settings"
        description="For the whole site. A configuration rule sets one for a path."
      >
        <Table
          label="Settings"
          rows={SETTINGS.filter(({ area }) => may(`${area}:read`))}
          rowKey={({ id }) => id}
          columns={[
            { header: "Setting", wide: true, cell: ({ id }) => <code class="nowrap">{id}</code> },
            { header: "What it does", wide: true, cell: ({ description }) => description },
            { header: "Saving on this page", cell: ({ id }) => describe(savingOf(id)) },
            { header: "State", end: true, cell: (setting) => <Switch {...setting} /> },
          ]}
        />
      </Card>
      {analysis.result && <Resources analysis={analysis.result} />}
      <Experiment />
    </Page>
  );
}

function describe(saving: Saving | undefined): string {
  if (!saving) return "–";
  const { bytes, blocking_requests: requests, blocking_bytes, preload } = saving;
  if (preload) return `Fetches ${preload.split("/").pop()} first`;
  if (requests > 0) return `Blocking scripts: ${requests} fewer, ${formatBytes(blocking_bytes)}`;
  return bytes > 0 ? formatBytes(bytes) : "None";
}

function Switch({ id, on, area }: (typeof SETTINGS)[number]) {
  const { value, mayWrite, set, isSaving, error } = useSetting<string>(id, area);
  if (value === undefined) return <ErrorNotice error={error} />;
  const isOff = value === "off";
  return (
    <>
      <Badge tone={isOff ? "neutral" : "good"}>{value}</Badge>{" "}
      {mayWrite && (
        <Button busy={isSaving} onClick={() => set(isOff ? on : "off")}>
          Turn {isOff ? "on" : "off"}
        </Button>
      )}
      <ErrorNotice error={error} />
    </>
  );
}
