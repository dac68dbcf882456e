import { Plus } from "lucide-preact";
import { useState } from "preact/hooks";
import {
  Async,
  api,
  Badge,
  Button,
  Card,
  type Column,
  Empty,
  formatTime,
  may,
  Page,
  Row,
  Table,
  useResource,
} from "../../kit/index.ts";
import { NewTokenDialog } from "./new-token.tsx";
import { revokeColumns } from "./revoke-column.tsx";

interface Token {
  id: string;
  name: string;
  status: "active" | "disabled" | "expired";
  scopes: string[];
  expires_on: string | null;
  last_used_on: string | null;
}

const TONES = { active: "good", disabled: "neutral", expired: "warn" } as const;

/** One page holds as many tokens as there can be. */
const listTokens = (signal: AbortSignal) =>
  api<Token[]>("/user/tokens", { query: { per_page: 1000 }, signal });

export function TokensPage() {
  const tokens = useResource(listTokens);
  const [creating, setCreating] = useState(false);
  const timeOrNever = (time: string | null) => (time ? formatTime(time) : "Never");
  const columns: Column<Token>[] = [
    { header: "Name", wide: true, cell: ({ name }) => name },
    { header: "Status", cell: ({ status }) => <Badge tone={TONES[status]}>{status}</Badge> },
    {
      header: "Scopes",
      cell: ({ scopes }) => (
        <Row>
          {scopes.map((scope) => (
            <Badge key={scope}>{scope}</Badge>
          ))}
        </Row>
      ),
    },
    { header: "Last used", cell: (token) => timeOrNever(token.last_used_on) },
    { header: "Expires", cell: (token) => timeOrNever(token.expires_on) },
    ...revokeColumns<Token>({
      noun: "token",
      question: ({ name }) => `Revoke “${name}”?`,
      consequence: "Whatever uses this token is refused from its next request on.",
      onRevoked: tokens.reload,
    }),
  ];
  const empty = (
    <Empty title="Only the admin token exists">
      Give each agent, script and person a token that can do no more than it needs.
    </Empty>
  );
  return (
    <Page
      title="Tokens"
      description={
        <>
          A token opens this dashboard, the API and the MCP server at{" "}
          <code>{location.origin}/mcp</code>.
        </>
      }
      actions={
        may("tokens:write") && (
          <Button variant="primary" icon={Plus} onClick={() => setCreating(true)}>
            New token
          </Button>
        )
      }
    >
      <Card title="API tokens">
        <Async of={tokens}>
          {(rows) => (
            <Table
              label="API tokens"
              rows={rows}
              rowKey={({ id }) => id}
              columns={columns}
              empty={empty}
            />
          )}
        </Async>
      </Card>
      {creating && <NewTokenDialog onCreated={tokens.reload} onClose={() => setCreating(false)} />}
    </Page>
  );
}
