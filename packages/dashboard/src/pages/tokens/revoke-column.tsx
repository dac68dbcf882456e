import { api, type Column, ConfirmButton, may } from "../../kit/index.ts";

interface Revocation<Row> {
  noun: "token" | "grant";
  question(row: Row): string;
  consequence: string;
  onRevoked(): void;
}

/** The last column of a table of tokens or grants, if they may be revoked. */
export function revokeColumns<Row extends { id: string }>(props: Revocation<Row>): Column<Row>[] {
  const revoke = (id: string) => api(`/user/${props.noun}s/${id}`, { method: "DELETE" });
  const column: Column<Row> = {
    header: "Action",
    end: true,
    cell: (row) => (
      <ConfirmButton
        question={props.question(row)}
        consequence={props.consequence}
        confirm={`Revoke ${props.noun}`}
        onConfirm={() => revoke(row.id).finally(props.onRevoked)}
      >
        Revoke
      </ConfirmButton>
    ),
  };
  return may("tokens:write") ? [column] : [];
}
