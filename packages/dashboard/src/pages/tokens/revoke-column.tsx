import { api, type Column, ConfirmButton } from "../../kit/index.ts";

interface Revocation<Row> {
  noun: "token" | "grant";
  question(row: Row): string;
  consequence: string;
  onRevoked(): void;
}

/** The last column of a table of tokens or grants. */
export function revokeColumn<Row extends { id: string }>(props: Revocation<Row>): Column<Row> {
  const revoke = (id: string) => api(`/user/${props.noun}s/${id}`, { method: "DELETE" });
  return {
    header: "Action",
    end: true,
    cell: (row) => (
      <ConfirmButton
        question={props.question(row)}
        consequence={props.consequence}
        confirm={`Revoke ${props.noun}`}
        onConfirm={() => revoke(row.id).then(props.onRevoked)}
      >
        Revoke
      </ConfirmButton>
    ),
  };
}
