import type { Report } from "@selvedge/analytics";
import { Eraser } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  Button,
  Dialog,
  Form,
  may,
  Notice,
  Row,
  Segmented,
  TextArea,
  useAction,
  zoneApi,
} from "../../kit/index.ts";
import { session } from "../../kit/session.ts";
import { type PurgeKind, purgeItems } from "./purge-items.ts";

const TARGETS: Record<PurgeKind, { label: string; field: string; example: string }> = {
  files: { label: "URL", field: "URLs or paths", example: "/styles/site.css" },
  prefixes: { label: "Prefix", field: "Prefixes", example: "/photos/" },
  hosts: { label: "Host", field: "Hosts", example: "www.example.com" },
  tags: { label: "Tag", field: "Cache tags", example: "catalogue" },
};

type Kind = PurgeKind | "everything";

const OPTIONS = [
  ...Object.entries(TARGETS).map(([value, { label }]) => ({ value: value as Kind, label })),
  { value: "everything" as const, label: "Everything" },
];

export function PurgeButton() {
  const [open, setOpen] = useState(false);
  return (
    <>
      <Button icon={Eraser} onClick={() => setOpen(true)}>
        Purge
      </Button>
      {open && (
        <Dialog title="Purge the cache" onClose={() => setOpen(false)}>
          <PurgeForm />
        </Dialog>
      )}
    </>
  );
}

/** The hosts that visitors use, which the dashboard's own need not be among. */
async function siteHosts(): Promise<string[]> {
  const query = { since: "-21d", metrics: "requests", by: "host", limit: 20 };
  const rows = may("analytics:read")
    ? (await zoneApi<Report>("/analytics/http", { query })).rows
    : [];
  const hosts = [session.get()?.zone.name, location.hostname, ...rows.map(({ host }) => host)];
  const names = hosts.flatMap(
    (host) => /^[\w.-]+(?=:\d+$|$)|^\[.+]/.exec(String(host ?? "")) ?? [],
  );
  return [...new Set(names)];
}

export function PurgeForm() {
  const [kind, setKind] = useState<Kind>("files");
  const [text, setText] = useState("");
  const target = kind === "everything" ? undefined : TARGETS[kind];
  const purge = useAction(async () => {
    if (kind === "everything") {
      await zoneApi("/purge_cache", { body: { purge_everything: true } });
      return "Purged everything.";
    }
    const items = purgeItems(kind, text, kind === "tags" ? [] : await siteHosts());
    await zoneApi("/purge_cache", { body: { [kind]: items } });
    return `Purged ${items.join(", ")}.`;
  });
  const choose = (next: Kind) => {
    setKind(next);
    purge.reset();
  };
  return (
    <Form
      action={purge}
      buttons={
        <Button type="submit" variant={target ? "primary" : "danger"} busy={purge.pending}>
          {target ? "Purge these" : "Purge everything"}
        </Button>
      }
    >
      <Row>
        <Segmented label="Purge by" value={kind} options={OPTIONS} onChange={choose} />
      </Row>
      {target ? (
        <TextArea
          label={target.field}
          path={kind}
          hint="One a line."
          placeholder={target.example}
          mono
          required
          value={text}
          onChange={setText}
        />
      ) : (
        <Notice tone="warn">
          Every request will go to the origin until the cache fills again.
        </Notice>
      )}
      {purge.result && <Notice tone="good">{purge.result}</Notice>}
    </Form>
  );
}
