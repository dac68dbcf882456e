import {
  Async,
  api,
  Badge,
  Card,
  type Column,
  Empty,
  formatTime,
  orDash,
  Row,
  Table,
  useResource,
} from "../../kit/index.ts";
import { revokeColumns } from "../tokens/revoke-column.tsx";

interface Grant {
  id: string;
  client_name: string;
  redirect_host: string;
  scopes: string[];
  created_on: string;
  last_used_on: string | null;
}

/** One page holds as many grants as there can be. */
const listGrants = (signal: AbortSignal) =>
  api<Grant[]>("/user/grants", { query: { per_page: 1000 }, signal });

/** What may be changed stands out. Write includes read, so an area is shown once. */
function Scopes({ scopes }: { scopes: string[] }) {
  const areasWith = (access: string) =>
    scopes.filter((scope) => scope.endsWith(`:${access}`)).map((scope) => scope.split(":")[0]);
  const written = areasWith("write");
  const read = areasWith("read").filter((area) => !written.includes(area));
  return (
    <Row>
      {written.map((area) => (
        <Badge key={area} tone="warn">
          {area}:write
        </Badge>
      ))}
      {read.length > 0 && <span class="muted">Reads {read.join(", ")}</span>}
    </Row>
  );
}

export function Grants() {
  const grants = useResource(listGrants);
  const columns: Column<Grant>[] = [
    {
      header: "App",
      wide: true,
      cell: (grant) => (
        <>
          <bdi>{grant.client_name}</bdi>
          <div class="muted">at {grant.redirect_host}</div>
        </>
      ),
    },
    { header: "Access", cell: ({ scopes }) => <Scopes scopes={scopes} /> },
    { header: "Connected", cell: (grant) => formatTime(grant.created_on) },
    { header: "Last used", cell: (grant) => orDash(grant.last_used_on, formatTime) },
    ...revokeColumns<Grant>({
      noun: "grant",
      question: ({ client_name }) => `Disconnect “${client_name}”?`,
      consequence: "It is refused from its next request on, as is any token that it made.",
      onRevoked: grants.reload,
    }),
  ];
  const empty = (
    <Empty title="No app is connected">Agents that use a plain token are under Tokens.</Empty>
  );
  return (
    <Card title="OAuth grants">
      <Async of={grants}>
        {(rows) => (
          <Table
            label="OAuth grants"
            rows={rows}
            rowKey={({ id }) => id}
            columns={columns}
            empty={empty}
          />
        )}
      </Async>
    </Card>
  );
}
