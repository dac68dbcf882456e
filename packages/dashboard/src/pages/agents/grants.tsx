import {
  Async,
  api,
  Badge,
  Card,
  type Column,
  ConfirmButton,
  Empty,
  formatTime,
  orDash,
  Row,
  Table,
  useResource,
} from "../../kit/index.ts";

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

/** Write access includes read access, so an area is shown once. */
function Scopes({ scopes }: { scopes: string[] }) {
  const levels = new Map(scopes.map((scope) => [scope.split(":")[0], scope]));
  return (
    <Row>
      {[...levels.values()].map((scope) => (
        <Badge key={scope} tone={scope.endsWith(":write") ? "warn" : "neutral"}>
          {scope}
        </Badge>
      ))}
    </Row>
  );
}

export function Grants() {
  const grants = useResource(listGrants);
  const columns: Column<Grant>[] = [
    { header: "App", cell: (grant) => <bdi>{grant.client_name}</bdi> },
    { header: "At", cell: (grant) => grant.redirect_host },
    { header: "Access", cell: ({ scopes }) => <Scopes scopes={scopes} /> },
    { header: "Connected", cell: (grant) => formatTime(grant.created_on) },
    { header: "Last used", cell: (grant) => orDash(grant.last_used_on, formatTime) },
    {
      header: "Action",
      end: true,
      cell: ({ id, client_name }) => (
        <ConfirmButton
          question={`Disconnect “${client_name}”?`}
          consequence="It is refused from its next request on, and has to ask you again."
          confirm="Revoke grant"
          onConfirm={() => api(`/user/grants/${id}`, { method: "DELETE" }).then(grants.reload)}
        >
          Revoke
        </ConfirmButton>
      ),
    },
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
