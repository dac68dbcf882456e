import { expect, it } from "vitest";
import { sentenceOf } from "./problems.ts";

it.each([
  ["body.ratelimit.period: Too small: expected number to be >=1", "Period must be at least 1."],
  [
    "body.name: Too big: expected string to have <=50 characters",
    "Name must have at most 50 characters.",
  ],
  ["body.value[1]: expected one header name", "Entry 2 was refused: expected one header name."],
  [
    "body.actions[0].value: Invalid input: expected int, received string",
    "Value in entry 1 must be a whole number.",
  ],
  [
    "body.target_url: Invalid input: expected string, received undefined",
    "Target url is required.",
  ],
  ['Line 8: "10.0.6" is not an IP address', 'Line 8: "10.0.6" is not an IP address'],
])("rewrites %s", (message, sentence) => expect(sentenceOf(message)).toBe(sentence));
