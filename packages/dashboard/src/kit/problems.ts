const TYPES: Record<string, string> = {
  int: "a whole number",
  number: "a number",
  string: "text",
  boolean: "true or false",
  array: "a list",
  object: "an object",
};

/** The validator's stock messages, each with what it means. */
const PHRASES: [RegExp, (...groups: string[]) => string][] = [
  [/^Invalid input: expected \w+, received undefined/, () => "is required"],
  [/^Invalid input: expected (\w+),/, (type) => `must be ${TYPES[type] ?? type}`],
  [/^Too small: .* >=1 (?:characters|items)/, () => "must not be empty"],
  [/^Too small: .* to (be|have) >=(.+)/, (verb, limit) => `must ${verb} at least ${limit}`],
  [/^Too small: .* to (be|have) >(.+)/, (verb, limit) => `must ${verb} more than ${limit}`],
  [/^Too big: .* to (be|have) <=(.+)/, (verb, limit) => `must ${verb} at most ${limit}`],
  [/^Too big: .* to (be|have) <(.+)/, (verb, limit) => `must ${verb} less than ${limit}`],
  [/^Invalid option: expected one of (.+)/, (all) => `must be one of ${all.replaceAll("|", ", ")}`],
  [/^Unrecognized keys?: (.+)/, (keys) => `has no field ${keys}`],
  [/^Invalid (?:input$|string|discriminator)/, () => "is not in a form that is allowed"],
];

/** `body.actions[1].value` is "value in entry 2", and `body.ratelimit.period` is "period". */
function fieldOf(path: string): string {
  const index = /.*\[(\d+)\]/.exec(path)?.[1];
  const name = /\.(\w+)$/.exec(path)?.[1]?.replaceAll("_", " ");
  const entry = index && `entry ${Number(index) + 1}`;
  return [name, entry].filter(Boolean).join(" in ") || "this";
}

/** Rewrites an error that the API gives as `body.path: message` for a person. */
export function sentenceOf(message: string): string {
  const [, path = "", fault] = /^((?:body|query|params)\b\S*): (.*)$/s.exec(message) ?? [];
  if (fault === undefined) return message;
  const field = fieldOf(path).replace(/^./, (first) => first.toUpperCase());
  for (const [pattern, phrase] of PHRASES) {
    const match = pattern.exec(fault);
    if (match) return `${field} ${phrase(...match.slice(1))}.`;
  }
  return `${field} was refused: ${fault}${/[\w"')]$/.test(fault) ? "." : ""}`;
}
