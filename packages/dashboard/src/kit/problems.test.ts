import { expect, it } from "vitest";
import { problemOf, sentenceOf } from "./problems.ts";

const SENT = { value: ["a", "b c"], actions: [{ id: "edge_cache_ttl", value: "x" }] };

it.each([
  ["body.ratelimit.period: Too small: expected number to be >=1", "Period must be at least 1."],
  [
    "body.name: Too big: expected string to have <=50 characters",
    "Name must have at most 50 characters.",
  ],
  ["body.value[1]: expected one header name", "“b c”: Expected one header name."],
  [
    "body.actions[0].value: Invalid input: expected int, received string",
    "“edge_cache_ttl” must be a whole number.",
  ],
  [
    "body.target_url: Invalid input: expected string, received undefined",
    "Target url needs a value.",
  ],
  ["body[7].ip: not an address", "Entry 8: Not an address."],
  ["body.url: Invalid URL", "Url is not in a form that is allowed."],
  ["body: selvedge.toml has no such origin", "selvedge.toml has no such origin."],
  ["line 1, column 1: unknown field\nx\n^", "Line 1, column 1: unknown field.\nx\n^"],
  ['Line 8: "10.0.6" is not an IP address', 'Line 8: "10.0.6" is not an IP address.'],
])("rewrites %s", (message, sentence) => {
  expect(sentenceOf(problemOf(message, SENT))).toBe(sentence);
});

it("reads a key that is quoted, and uses a field's own label", () => {
  const problem = problemOf('body.headers["a: \\"b\\"]"].value: Invalid input');
  expect(problem.path).toEqual(["headers", 'a: "b"]', "value"]);
  expect(sentenceOf(problem, { path: problem.path, label: "Text" })).toMatch(/^Text is not/);
});
