import { expect, test } from "vitest";
import { Archive } from "../archive.ts";
import { compile } from "../compile/index.ts";
import { distil } from "./distil.ts";
import { Lexicon } from "./lexicon.ts";
import { rank } from "./rank.ts";
import { terms } from "./terms.ts";

const properties = {
  state: { enum: ["active", "frozen"] },
  eta: { description: "When it arrives" },
};
const { operations, searchIndex: index } = new Archive(
  compile({
    openapi: "3.1.0",
    paths: {
      "/bikes": { get: { summary: "List bikes" } },
      "/cars": { get: { summary: "List cars" } },
      "/cars/{id}": {
        delete: { summary: "Delete a car" },
        patch: {
          summary: "Update a car",
          requestBody: { content: { "application/json": { schema: { properties } } } },
        },
      },
    },
  }).archive,
);

function best(query: string, lexicon?: Lexicon) {
  const hit = (id: number) => `${operations[id].method} ${operations[id].path}`;
  return rank(
    [{ name: "fleet", index, hit, meanings: lexicon?.meanings(index, terms(query)) }],
    query,
    1,
  )[0];
}

test.each(["mark a car frozen", "car eta", "say when a car arrives"])(
  "%s finds a field of an update",
  (query) => {
    expect(best(query)).toBe("PATCH /cars/{id}");
  },
);

test("a distilled lexicon finds a word by its meaning", async () => {
  const alike = [
    ["car", "automobile"],
    ["bike", "cycle"],
    ["list"],
    ["delete"],
    ["update"],
    ["state"],
  ];
  const embed = async (words: string[]) =>
    words.map((word) =>
      new Float32Array(200).map((_, at) => Number(alike[at % 50]?.includes(word) ?? false)),
    );
  const lexicon = new Lexicon(await distil(["[CLS]", "##s", ...alike.flat()], embed));
  expect([
    best("automobiles"),
    best("list automobiles", lexicon),
    best("list cycles", lexicon),
  ]).toEqual([undefined, "GET /cars", "GET /bikes"]);
});
