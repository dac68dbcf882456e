import { humanize } from "./format.ts";

/** Something wrong with what was entered. */
export interface Problem {
  /** Where it lies in the request, such as `["ratelimit", "period"]`. Empty for all of it. */
  path: string[];
  fault: string;
  /** The list entry that it lies in: its text in quotes, or else its number. */
  entry?: string;
}

/** A refusal of what was entered. A `Form` shows each problem beside the field with its path. */
export class InputError extends Error {
  readonly problems: Problem[];

  constructor(problems: Problem[]) {
    super(problems.map((problem) => sentenceOf(problem)).join("\n"));
    this.problems = problems;
  }
}

/** A dotted path such as "ratelimit.period", or its keys. */
export type Path = string | readonly string[];

export const keysOf = (path: Path) => (typeof path === "string" ? path.split(".") : [...path]);

/** `throw fieldError("name", "That name is taken.")` */
export const fieldError = (path: Path, fault: string) =>
  new InputError([{ path: keysOf(path), fault }]);

export const startsWith = (path: readonly string[], start: readonly string[]) =>
  start.every((key, index) => key === path[index]);

const KEY = /\.([\w$]+)|\[(\d+|"(?:[^"\\]|\\.)*")]/g;
const PLACED = new RegExp(`^(?:body|query|path)(?<place>(?:${KEY.source})*): (?<fault>.*)$`, "s");

/** Reads an error that the API gives as `body.path: message` about the body that was `sent`. */
export function problemOf(message: string, sent?: unknown): Problem {
  const { place = "", fault = message } = PLACED.exec(message)?.groups ?? {};
  const path = Array.from(
    place.matchAll(KEY),
    ([, name, key = ""]) => name ?? `${JSON.parse(key)}`,
  );
  let entry: string | undefined;
  let value = sent;
  for (const key of path) {
    value = Object(value)[key];
    const text = Object(value).id ?? value;
    if (/^\d+$/.test(key)) entry = typeof text === "string" ? `“${text}”` : `Entry ${+key + 1}`;
  }
  return { path, fault, entry };
}

const TYPES: Record<string, string> = {
  int: "a whole number",
  number: "a number",
  string: "text",
  boolean: "true or false",
  array: "a list",
  object: "a JSON object",
  record: "a JSON object",
};

/** The validator's stock messages, each with what it means. */
const PHRASES: [RegExp, (...groups: string[]) => string][] = [
  [/^Invalid input: expected \w+, received undefined|^Required$/, () => "needs a value"],
  [/^Invalid input: expected (\w+),/, (type) => `must be ${TYPES[type] ?? type}`],
  [/^Too small: .* >=1 (?:characters|items)/, () => "must not be empty"],
  [/^Too small: .* to (be|have) >=(.+)/, (verb, limit) => `must ${verb} at least ${limit}`],
  [/^Too small: .* to (be|have) >(.+)/, (verb, limit) => `must ${verb} more than ${limit}`],
  [/^Too big: .* to (be|have) <=(.+)/, (verb, limit) => `must ${verb} at most ${limit}`],
  [/^Too big: .* to (be|have) <(.+)/, (verb, limit) => `must ${verb} less than ${limit}`],
  [/^Invalid option: expected one of (.+)/, (all) => `must be one of ${all.replaceAll("|", ", ")}`],
  [/^Unrecognized keys?: (.+)/, (keys) => `has no field ${keys}`],
  [/^(?:Invalid|Too small:|Too big:) /, () => "is not in a form that is allowed"],
];

/** Words a problem for a person, to stand beside `field` or by itself. */
export function sentenceOf(problem: Problem, field?: { path: string[]; label: string }): string {
  const { path, fault, entry } = problem;
  const isOwn = field && startsWith(field.path, path);
  const part = isOwn
    ? undefined
    : (entry ?? (path.length > 0 ? humanize(`${path.at(-1)}`) : undefined));
  for (const [pattern, phrase] of PHRASES) {
    const match = pattern.exec(fault);
    if (match) return `${part ?? field?.label ?? "This"} ${phrase(...match.slice(1))}.`;
  }
  // A fault may begin with a name, whose case must stay, and go on with an excerpt.
  const sentence = fault
    .replace(/^[a-z](?=[a-z]* )/, (first) => first.toUpperCase())
    .replace(/^(.*[^.?\n])(?=\n|$)/, "$1.");
  return part ? `${part}: ${sentence}` : sentence;
}
