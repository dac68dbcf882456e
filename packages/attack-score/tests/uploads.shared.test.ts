import { globSync, readFileSync } from "node:fs";
import { sharedPath } from "@selvedge/testing";
import { expect, test } from "vitest";
import { AttackScorer } from "../src/index.ts";
import { loadModule } from "./load.ts";

const scorer = new AttackScorer(loadModule());
const IMAGES = globSync(sharedPath("data/images/**/*.{jpg,png,gif,webp}"));

test("real images are no attack, in a form, with no type or under curl's default type", async () => {
  expect(IMAGES.length).toBeGreaterThan(50);
  for (const path of IMAGES) {
    const bytes = readFileSync(path);
    const form = new FormData();
    form.set("photo", new File([bytes], "Ann's photo (1).jpg"));
    const headers = { "content-type": "application/x-www-form-urlencoded" };
    for (const init of [{ body: form }, { body: bytes }, { body: bytes, headers }]) {
      const request = new Request("https://example.com/upload", { method: "POST", ...init });
      expect((await scorer.scoreRequest(request)).score, path).toBeGreaterThan(20);
    }
  }
});
