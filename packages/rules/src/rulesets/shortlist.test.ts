import { seededRandom } from "@selvedge/testing";
import { expect, it } from "vitest";
import { compileFilter } from "../compile/compile.ts";
import { factsOf } from "../routing/fixtures.ts";
import { Shortlist } from "./shortlist.ts";

const random = seededRandom(8);
const pick = <T>(choices: readonly T[]) => choices[Math.floor(random() * choices.length)] as T;
const text = (pieces: string[]) =>
  Array.from({ length: pick([0, 1, 2, 3]) }, () => pick(pieces)).join("");
const PIECES = ["/", "a", "A", "b", "é"];
const SUBJECTS = [
  "http.request.uri.path",
  "upper(http.request.uri.path)",
  'http.request.uri.args["q"][0]',
];

function filter(depth: number): string {
  const [subject, literal] = [pick(SUBJECTS), () => `"${text(PIECES)}"`];
  const tests = [
    () => `${subject} ${pick(["eq", "ne", "contains", "ge"])} ${literal()}`,
    () => `${subject} in {${literal()} ${literal()}}`,
    () => `${pick(["starts_with", "ends_with"])}(${subject}, ${literal()})`,
    () => `${subject} ${pick(["wildcard", "strict wildcard"])} "${text([...PIECES, "a*", "/*"])}"`,
    () => `${subject} matches "^/${text(["a", "b", "a?", "b*", "|b", "(?i)a"])}"`,
    () => `any(http.request.uri.args["q"][*] eq ${literal()})`,
  ];
  if (depth === 0 || random() < 0.4) return pick(tests)();
  const joined = `(${filter(depth - 1)} ${pick(["and", "or", "xor"])} ${filter(depth - 1)})`;
  return random() < 0.2 ? `not ${joined}` : joined;
}

it("keeps every rule that matches, in order, as a scan of all rules does, and drops many", () => {
  const entries = Array.from({ length: 600 }, (_, index) => {
    const expression = filter(2);
    return { expression, group: index % 2, item: { expression, ...compileFilter(expression) } };
  });
  const shortlist = new Shortlist(entries);
  let kept = 0;
  for (let round = 0; round < 200; round++) {
    const facts = factsOf(`https://a.test/${text(PIECES)}?${pick(["q", "r"])}=${text(PIECES)}`);
    const matching = (items) =>
      items.filter(({ matches }) => matches(facts)).map(({ expression }) => expression);
    const group = round % 2;
    const all = entries.filter((entry) => entry.group === group).map(({ item }) => item);
    expect(matching(shortlist.of(group, facts))).toEqual(matching(all));
    kept += shortlist.of(group, facts).length / all.length;
  }
  expect(kept / 200).toBeLessThan(0.8);
});
