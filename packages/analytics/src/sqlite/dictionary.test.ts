import { seededRandom } from "@selvedge/testing";
import { expect, test } from "vitest";
import { Dictionary } from "./dictionary.ts";
import { packValues, unpackValues } from "./packed-values.ts";

const PIECES = ["a", "b", "/", "é", "語", "😀", "\uFEFF", "\x01"];

test("numbers values as a Set does, whatever their length and script", () => {
  const random = seededRandom(1);
  const below = (bound) => Math.floor(random() * bound);
  const text = () => Array.from({ length: below(7) }, () => PIECES[below(PIECES.length)]).join("");
  const list = () => [...new Set(Array.from({ length: below(300) }, text))];

  for (let round = 0; round < 20; round++) {
    const dictionary = new Dictionary();
    const plain = new Set(round % 2 === 0 ? [] : list());
    if (plain.size > 0) dictionary.adopt(packValues([...plain]));
    for (let source = 0; source < 5; source++) {
      const values = list();
      const codes = dictionary.codesOf(packValues(values));
      for (const value of values) plain.add(value);
      const all = [...plain];
      expect(unpackValues(dictionary.values)).toEqual(all);
      expect(Array.from(codes, (code) => all[code])).toEqual(values);
    }
  }
});
