import type { RuleInput } from "@selvedge/rules";
import { Plus, Trash2 } from "lucide-preact";
import { useState } from "preact/hooks";
import { Button, Row, Select, TextField } from "../../kit/index.ts";

type Edits = Extract<RuleInput["action_parameters"], { headers: object }>;

const HEADER_OPERATIONS = [
  { value: "set value", label: "Set to" },
  { value: "set expression", label: "Set to expression" },
  { value: "add value", label: "Add" },
  { value: "add expression", label: "Add expression" },
  { value: "remove", label: "Remove" },
];

export function HeaderFields({
  value,
  onChange,
}: {
  value: Edits;
  onChange: (value: Edits) => void;
}) {
  // Rows are kept apart from the record, in which two half-typed names could collide.
  const [rows, setRows] = useState(
    Object.entries(value.headers).map(([name, { operation, value, expression }]) => ({
      name,
      how:
        operation === "remove" ? operation : `${operation} ${expression ? "expression" : "value"}`,
      text: expression ?? value ?? "",
    })),
  );
  function update(next: typeof rows) {
    setRows(next);
    const headers = next.map(({ name, how, text }) => {
      const [operation, kind] = how.split(" ");
      return [name.trim(), { operation, ...(kind && { [kind]: text }) }];
    });
    onChange({ headers: Object.fromEntries(headers) });
  }
  return (
    <>
      {rows.map((row, index) => {
        const field = (name: keyof typeof row) => ({
          value: row[name],
          onChange: (typed: string) => update(rows.with(index, { ...row, [name]: typed })),
        });
        const path = ["action_parameters", "headers", row.name.trim()];
        const isRepeated = rows.slice(0, index).some(({ name }) => name.trim() === row.name.trim());
        return (
          <div class="rules-line" key={index}>
            <TextField
              label="Header"
              path={path}
              objection={isRepeated ? "A rule can change a header only once." : ""}
              mono
              required
              {...field("name")}
            />
            <Button
              variant="quiet"
              icon={Trash2}
              label="Delete this header"
              onClick={() => update(rows.toSpliced(index, 1))}
            />
            <div>
              <Select label="Change" options={HEADER_OPERATIONS} {...field("how")} />
              {row.how !== "remove" && (
                <TextField
                  label="Value"
                  path={[...path, row.how.split(" ")[1] ?? ""]}
                  mono
                  {...field("text")}
                />
              )}
            </div>
          </div>
        );
      })}
      <Row>
        <Button
          icon={Plus}
          onClick={() => update([...rows, { name: "", how: "set value", text: "" }])}
        >
          Add header
        </Button>
      </Row>
    </>
  );
}
