// The files in version-1/ were written by the first release: the matcher's storage, as a crash left
// it, and the export of its one list. That list holds pictures 1 and 2 and two other hashes.
import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { startSelvedge, type TestSelvedge } from "@selvedge/testing";
import type { Sharp } from "sharp";
import { afterAll, beforeAll, expect, it } from "vitest";
import { picture } from "./pictures.ts";

const LIST = "Z/hash_lists/banned";
const fixture = (name: string) => join(import.meta.dirname, "version-1", name);
const exported = readFileSync(fixture("banned.txt"), "utf8");

let edge: TestSelvedge;
beforeAll(async () => {
  edge = await startSelvedge({ processes: ["matcher", "images"] });
  await edge.processes.matcher.stop();
  const state = join(edge.dataFolder, "state");
  rmSync(join(state, "matcher"), { recursive: true });
  execFileSync("tar", ["-xzf", fixture("matcher.tar.gz"), "-C", state]);
  await edge.restart();
});
afterAll(() => edge.stop());

const send = async (path: string, image: Sharp) =>
  (await edge.api("POST", path, await image.png().toBuffer())).result;
const cropped = () => picture(1).extract({ left: 32, top: 24, width: 288, height: 216 });

it("a stored list opens whole, and answers as it did", async () => {
  expect((await edge.api("GET", LIST)).result).toMatchObject({
    description: "From version 1",
    threshold: 200,
    variants: false,
    count: 4,
    with_variants: 0,
  });
  expect((await edge.api("GET", `${LIST}/hashes`)).body).toBe(exported);
  expect(await send(`${LIST}/match`, picture(1))).toEqual([
    { label: "first", distance: 0, squared_distance: 0 },
  ]);
  expect(await send(`${LIST}/match`, picture(1).flop())).toEqual([null]);
  const hashes = ["11", "22"].map((byte) => byte.repeat(144));
  const { result } = await edge.api("POST", `${LIST}/match`, { hashes, threshold: 0 });
  expect(result).toEqual([null, { label: null, distance: 0, squared_distance: 0 }]);
});

it("an export imports into a new list, which recognises what a query can undo", async () => {
  const list = "Z/hash_lists/new";
  await edge.api("PUT", list, {});
  await edge.api("POST", `${list}/hashes`, exported);
  expect((await edge.api("GET", `${list}/hashes`)).body).toBe(exported);
  expect(await send(`${list}/match`, picture(2).rotate(90).extend(30))).toMatchObject([
    { label: "second", edits: ["border", "rotate_90"] },
  ]);
});

it("a picture that is added again gains its crops, and stays one entry", async () => {
  await edge.api("PUT", LIST, { variants: true });
  expect(await send(`${LIST}/match`, cropped())).toEqual([null]);
  expect(await send(`${LIST}/images?label=again`, picture(1))).toEqual({
    hash: exported.slice(0, 288),
    added: false,
  });
  expect(await send(`${LIST}/match`, cropped())).toMatchObject([{ label: "first" }]);
  expect((await edge.api("GET", LIST)).result).toMatchObject({ count: 4, with_variants: 1 });
});
