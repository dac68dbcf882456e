import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { Challenger } from "./challenger.ts";
import { answerTest } from "./work.ts";

const NOW = 1_800_000_000_000;
const CLIENT = ["example.com", "192.0.2.1", "Firefox"];
const challenger = new Challenger("secret", CLIENT, NOW);

const puzzle = challenger.puzzle(1, 60);
const isAnswer = answerTest(puzzle);
let answer = 0;
while (!isAnswer(answer)) answer++;
const ticket = challenger.redeem(puzzle, answer);

test("a right answer earns one clearance, which any holder of the secret accepts", () => {
  const later = new Challenger("secret", CLIENT, NOW + 59_000);
  expect(later.clearance(ticket)).toMatchObject({ level: 1, expires: NOW / 1000 + 60 });
  expect(later.redeem(puzzle, answer)).toBe(ticket);
});

test("the work is the documented hash", () => {
  const input = Buffer.concat([createHash("sha256").update(puzzle).digest(), Buffer.alloc(4)]);
  input.writeUint32BE(answer, 32);
  expect(createHash("sha256").update(input).digest("hex")).toMatch(/^0000/);
});

test("a wrong answer earns nothing, and a puzzle is no clearance", () => {
  let wrong = 0;
  while (isAnswer(wrong)) wrong++;
  expect(challenger.redeem(puzzle, wrong)).toBeUndefined();
  expect(challenger.clearance(puzzle)).toBeUndefined();
});

test.each([
  ["another secret", new Challenger("other", CLIENT, NOW)],
  ["a later time", new Challenger("secret", CLIENT, NOW + 60_000)],
  ...CLIENT.map((part, index) => [
    `a client without ${part}`,
    new Challenger("secret", CLIENT.with(index, "x"), NOW),
  ]),
])("neither the answer nor the clearance holds for %s", (_, other) => {
  expect(other.redeem(puzzle, answer)).toBeUndefined();
  expect(other.clearance(ticket)).toBeUndefined();
});

test("no character of a clearance can be changed", () => {
  const changed = Array.from(
    ticket,
    (own, at) => ticket.slice(0, at) + (own === "3" ? "2" : "3") + ticket.slice(at + 1),
  );
  expect(changed.filter((each) => challenger.clearance(each))).toEqual([]);
});
