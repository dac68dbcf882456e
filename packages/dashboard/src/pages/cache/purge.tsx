import { Eraser } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  Button,
  Dialog,
  ErrorNotice,
  Form,
  Notice,
  Row,
  Segmented,
  splitLines,
  TextArea,
  useAction,
  zoneApi,
} from "../../kit/index.ts";

interface Target {
  label: string;
  field: string;
  example: string;
  /** Lets a path stand for the full form that the API wants. */
  complete?: (line: string) => string;
}

const TARGETS = {
  files: {
    label: "URL",
    field: "URLs or paths",
    example: "/styles/site.css",
    complete: (line) => (line.startsWith("/") ? location.origin + line : line),
  },
  prefixes: {
    label: "Prefix",
    field: "Prefixes",
    example: "/photos/",
    complete: (line) =>
      line.startsWith("/") ? location.host + line : line.replace(/^https?:\/\//i, ""),
  },
  hosts: { label: "Host", field: "Hosts", example: location.host },
  tags: { label: "Tag", field: "Cache tags", example: "catalogue" },
} satisfies Record<string, Target>;

type Kind = keyof typeof TARGETS | "everything";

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

function PurgeForm() {
  const [kind, setKind] = useState<Kind>("files");
  const [text, setText] = useState("");
  const target: Target | undefined = kind === "everything" ? undefined : TARGETS[kind];
  const purge = useAction(async () => {
    const items = splitLines(text).map((line) => target?.complete?.(line) ?? line);
    await zoneApi("/purge_cache", {
      body: target ? { [kind]: items } : { purge_everything: true },
    });
    return target ? `Purged ${items.join(", ")}.` : "Purged everything.";
  });
  const choose = (next: Kind) => {
    setKind(next);
    purge.reset();
  };
  return (
    <Form onSubmit={purge.run}>
      <Row>
        <Segmented label="Purge by" value={kind} options={OPTIONS} onChange={choose} />
      </Row>
      {target ? (
        <TextArea
          label={target.field}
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
      <ErrorNotice error={purge.error} />
      {purge.result && <Notice tone="good">{purge.result}</Notice>}
      <Row>
        <Button type="submit" variant={target ? "primary" : "danger"} busy={purge.pending}>
          {target ? "Purge these" : "Purge everything"}
        </Button>
      </Row>
    </Form>
  );
}
