import { useState } from "preact/hooks";
import {
  Async,
  api,
  Button,
  CopyButton,
  Dialog,
  ErrorNotice,
  Form,
  Grid,
  Notice,
  Row,
  Segmented,
  Select,
  Table,
  TextField,
  useAction,
  useResource,
} from "../../kit/index.ts";

const DAY_MS = 86_400_000;
const LIFETIMES = [
  { value: "1", label: "In a day" },
  { value: "30", label: "In 30 days" },
  { value: "365", label: "In a year" },
  { value: "", label: "Not before my own token does" },
];
const ACCESS = [
  { value: "", label: "None" },
  { value: "read", label: "Read" },
  { value: "write", label: "Write" },
];

/** What each area covers, by name. */
async function listAreas(signal: AbortSignal): Promise<[string, string][]> {
  const scopes = await api<{ id: string; description: string }[]>(
    "/user/tokens/permission_groups",
    { signal },
  );
  const areas = new Map(
    scopes.map(({ id, description }) => [id.replace(/:\w+$/, ""), description]),
  );
  return [["*", "Everything"], ...areas];
}

export function NewTokenDialog(props: { onCreated: () => void; onClose: () => void }) {
  const areas = useResource(listAreas);
  const [name, setName] = useState("");
  const [days, setDays] = useState("30");
  const [access, setAccess] = useState<Record<string, string>>({});
  const create = useAction(async () => {
    const scopes = Object.entries(access).flatMap(([area, level]) =>
      level ? [`${area}:${level}`] : [],
    );
    if (scopes.length === 0) throw new Error("Give the token access to at least one area.");
    const expires_on = days ? new Date(Date.now() + Number(days) * DAY_MS) : undefined;
    const { value } = await api<{ value: string }>("/user/tokens", {
      body: { name, scopes, expires_on },
    });
    props.onCreated();
    return value;
  });

  const rankOf = (area: string) => ACCESS.findIndex(({ value }) => value === (access[area] ?? ""));
  const accessSwitch = ([area, description]: [string, string]) => {
    // No area can have less than everything has.
    const least = area === "*" ? 0 : rankOf("*");
    return (
      <Segmented
        label={description}
        value={ACCESS[Math.max(least, rankOf(area))]?.value ?? ""}
        options={ACCESS.slice(least)}
        onChange={(level) => setAccess({ ...access, [area]: level })}
      />
    );
  };
  return (
    <Dialog title="New token" onClose={props.onClose}>
      {create.result ? (
        <>
          <Notice tone="good">Copy the token now. It is not shown again.</Notice>
          <pre>{create.result}</pre>
          <Row>
            <CopyButton text={create.result} />
            <Button onClick={props.onClose}>Done</Button>
          </Row>
        </>
      ) : (
        <Form onSubmit={create.run}>
          <Grid>
            <TextField label="Name" required value={name} onChange={setName} />
            <Select label="Expires" value={days} options={LIFETIMES} onChange={setDays} />
          </Grid>
          <Async of={areas}>
            {(rows) => (
              <Table
                label="Scopes"
                rows={rows}
                columns={[
                  { header: "Area", cell: ([, description]) => description },
                  { header: "Access", end: true, cell: accessSwitch },
                ]}
              />
            )}
          </Async>
          <ErrorNotice error={create.error} />
          <Row>
            <Button type="submit" variant="primary" busy={create.pending}>
              Create token
            </Button>
          </Row>
        </Form>
      )}
    </Dialog>
  );
}
