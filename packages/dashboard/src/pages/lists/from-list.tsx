import type { RuleInput } from "@selvedge/rules";
import { Select } from "../../kit/index.ts";
import { useLists } from "./kinds.ts";

/** Chooses the list of a bulk redirect rule, in its expression as well as in its parameters. */
export function FromListField(props: {
  value: { name: string; key: string };
  rule: RuleInput;
  onChange: (rule: RuleInput) => void;
}) {
  const { value, rule } = props;
  const names = useLists(["redirect"]).data?.map(({ name }) => name) ?? [];
  const choose = (name: string) =>
    props.onChange({
      ...rule,
      expression: rule.expression.replace(/\$(\w+)/g, (word, used) =>
        used === value.name ? `$${name}` : word,
      ),
      action_parameters: { from_list: { ...value, name } },
    } as RuleInput);
  const prompt = names.includes(value.name) ? [] : [{ value: value.name, label: "Choose a list" }];
  return (
    <Select
      label="List"
      path="action_parameters.from_list.name"
      hint="Make one under Redirect lists."
      value={value.name}
      options={[...prompt, ...names]}
      onChange={choose}
    />
  );
}
