import { allows, type Scope } from "@selvedge/contract/scopes";
import { useState } from "preact/hooks";
import {
  Async,
  api,
  Button,
  CopyButton,
  Dialog,
  FieldGroup,
  Form,
  fieldError,
  Grid,
  may,
  Notice,
  Row,
  Segmented,
  Select,
  Table,
  TextField,
  useAction,
  useResource,
} from "../../kit/index.ts";
import { session } from "../../kit/session.ts";

const DAY_MS = 86_400_000;
const LIFETIMES = [
  { value: "1", label: "In a day" },
  { value: "30", label: "In 30 days" },
  { value: "365", label: "In a year" },
];
const ACCESS = [
  { value: "", label: "None" },
  { value: "read", label: "Read" },
  { value: "write", label: "Write" },
];

/** A token can neither outlast the one that makes it, nor do more. */
function lifetimes() {
  const end = Date.parse(session.get()?.expires_on ?? "");
  const fitting = LIFETIMES.filter(({ value }) => !(Date.now() + Number(value) * DAY_MS > end));
  return [...fitting, { value: "", label: end ? "When my own token does" : "Never" }];
}

const scopeOf = (area: string, level: string) => `${area}:${level}` as Scope;
const mayGive = (area: string, level: string) => !level || may(scopeOf(area, level));

/** The areas that can be given, each with what it covers. */
async function listAreas(signal: AbortSignal): Promise<[string, string][]> {
  const scopes = await api<{ id: string; description: string }[]>(
    "/user/tokens/permission_groups",
    { signal },
  );
  const areas = new Map(
    scopes.map(({ id, description }) => [id.replace(/:\w+$/, ""), description]),
  );
  return [...new Map([["*", "Everything"], ...areas])].filter(([area]) => mayGive(area, "read"));
}

export function NewTokenDialog(props: { onCreated: () => void; onClose: () => void }) {
  const areas = useResource(listAreas);
  const [name, setName] = useState("");
  const [days, setDays] = useState(lifetimes().some(({ value }) => value === "30") ? "30" : "");
  const [access, setAccess] = useState<Record<string, string>>({});
  const [idempotency_key] = useState(() => crypto.getRandomValues(new Uint8Array(16)).join());
  const scopes = Object.entries(access).flatMap(([area, level]) =>
    level ? [scopeOf(area, level)] : [],
  );
  const create = useAction(async () => {
    if (scopes.length === 0)
      throw fieldError("scopes", "Give the token access to at least one area.");
    const expires_on = days ? new Date(Date.now() + Number(days) * DAY_MS) : undefined;
    // Even if the answer is lost, the list shows a token that was made.
    const { value } = await api<{ value: string }>("/user/tokens", {
      body: { name, scopes, expires_on, idempotency_key },
    }).finally(props.onCreated);
    return value;
  });

  const accessSwitch = ([area, description]: [string, string]) => {
    const rankUnder = (held: Scope[]) =>
      ACCESS.findLastIndex(({ value }) => !value || allows(held, scopeOf(area, value)));
    // An area has at least what a wider one gives it.
    const least = rankUnder(scopes.filter((scope) => !scope.startsWith(`${area}:`)));
    return (
      <Segmented
        label={description}
        value={ACCESS[rankUnder(scopes)]?.value ?? ""}
        options={ACCESS.slice(least).filter(({ value }) => mayGive(area, value))}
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
        <Form action={create} locks submit="Create token">
          <Grid>
            <TextField label="Name" path="name" required value={name} onChange={setName} />
            <Select
              label="Expires"
              path="expires_on"
              value={days}
              options={lifetimes()}
              onChange={setDays}
            />
          </Grid>
          <FieldGroup label="Access" path="scopes" value={access}>
            <Async of={areas}>
              {(rows) => (
                <Table
                  label="Scopes"
                  rows={rows}
                  columns={[
                    { header: "Area", wide: true, cell: ([, description]) => description },
                    { header: "Access", end: true, cell: accessSwitch },
                  ]}
                />
              )}
            </Async>
          </FieldGroup>
        </Form>
      )}
    </Dialog>
  );
}
