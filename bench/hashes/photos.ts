import { readdirSync } from "node:fs";
import { join } from "node:path";
import { DEFAULT_THRESHOLD } from "@selvedge/hash-match";
import { seededRandom } from "@selvedge/testing";
import sharp from "sharp";
import { median } from "../measure.ts";
import { figure, section, target } from "../report.ts";
import { EDITS, flatten } from "./edits.ts";
import { OURS, OURS_ALONE, openRecognisers, type Signature } from "./recognisers.ts";
import { MILLION } from "./workload.ts";

/** Photos are first reduced to this, about the size at which pictures are passed around. */
const SIDE = 640;
/** Shares of the unrelated pairs that may match, at which the methods are compared. */
const FALSE_MATCH_RATES = [0, 1e-3];
/** The nearest unrelated pairs, to which the tail is fitted. */
const TAIL = 100;

interface Results {
  listed: Signature[];
  /** For each edit, how far it moved each photo. */
  moved: number[][];
}

export async function benchPhotos(folder: string, python: string | undefined): Promise<void> {
  const methods = await hashAll(folder, python);
  const measured = [...methods].map(([name, { listed, moved }]) => {
    const queries = listed.map(({ query }) => query);
    const unrelated = listed.flatMap((it, at) => it.distancesTo(queries.toSpliced(at, 1)));
    return { name, moved, unrelated: unrelated.sort((a, b) => a - b) };
  });

  for (const { name, moved, unrelated } of measured) {
    if (name !== OURS && name !== OURS_ALONE) continue;
    section(`Recall at the default threshold: ${name}`);
    for (const [at, [edit, , atLeast]] of EDITS.entries()) {
      const recall = percent(moved[at], (it) => it <= DEFAULT_THRESHOLD);
      if (name === OURS && atLeast) target(edit, recall, { atLeast }, "%");
      else figure(edit, recall, "%");
    }
    reportUnrelated(unrelated);
  }

  for (const rate of FALSE_MATCH_RATES) {
    section(`Recall in %, with each threshold as wide as a false-match rate of ${rate} allows`);
    const columns = measured.map(({ name, moved, unrelated }) => {
      const below = unrelated[Math.floor(rate * unrelated.length)] ?? NaN;
      const recalls = moved.map((distances) => percent(distances, (it) => it < below).toFixed(1));
      return [name, below.toFixed(), ...recalls].map((cell) => cell.padStart(name.length + 4));
    });
    for (const [row, title] of ["", "Distances below", ...EDITS.map(([name]) => name)].entries()) {
      console.log(`  ${title.padEnd(40)}${columns.map((cells) => cells[row]).join("")}`);
    }
  }
}

async function hashAll(folder: string, python: string | undefined) {
  section("Recognition: each photo is listed, then edited and saved as a JPEG of quality 75");
  const recognisers = openRecognisers(python);
  const random = seededRandom(19);
  const methods = new Map<string, Results>();
  const files = readdirSync(folder).filter((name) => /\.(?:jpe?g|png|webp)$/i.test(name));
  for (const file of files.sort()) {
    const reduced = sharp(join(folder, file))
      .autoOrient()
      .resize(SIDE, SIDE, { fit: "inside", withoutEnlargement: true });
    const photo = await flatten(reduced.flatten().toColourspace("srgb"));
    const original = await photo.open().jpeg({ quality: 92 }).toBuffer();
    const listed = await recognisers.signaturesOf(original, true);
    if (!listed) continue;
    const copies = [];
    for (const [, edit] of EDITS) {
      const copy = await (await edit(photo, random)).jpeg({ quality: 75 }).toBuffer();
      copies.push(await recognisers.signaturesOf(copy, false));
    }
    for (const [name, signature] of Object.entries(listed)) {
      const results = methods.get(name) ?? { listed: [], moved: EDITS.map(() => []) };
      methods.set(name, results);
      results.listed.push(signature);
      const distances = signature.distancesTo(copies.flatMap((it) => it?.[name]?.query ?? []));
      for (const [at, distance] of distances.entries()) results.moved[at]?.push(distance);
    }
  }
  await recognisers.close();
  const count = methods.get(OURS)?.listed.length ?? 0;
  figure("photos", count);
  figure("more, refused as unfit", files.length - count);
  return methods;
}

/** `distances` are in ascending order. */
function reportUnrelated(distances: number[]): void {
  const matches = distances.filter((it) => it <= DEFAULT_THRESHOLD).length;
  target(`matches among ${distances.length} unrelated pairs`, matches, { atMost: 0 }, "");
  figure("nearest unrelated pair", distances[0] ?? NaN);
  figure("median unrelated pair", median(distances));
  const edge = distances[TAIL];
  if (edge === undefined) return;
  // Near zero, the share of pairs within a distance grows as a power of it. This is Hill's estimate.
  const logs = distances.slice(0, TAIL).reduce((sum, it) => sum + Math.log(edge / it), 0);
  const exponent = TAIL / logs;
  figure("exponent of the tail", exponent);
  for (const threshold of [DEFAULT_THRESHOLD, 300, 400]) {
    const rate = MILLION * (TAIL / distances.length) * (threshold / edge) ** exponent;
    figure(`log10 of false matches a query, 1M pictures, threshold ${threshold}`, Math.log10(rate));
  }
}

function percent(values: number[] = [], isCounted: (value: number) => boolean): number {
  return (100 * values.filter(isCounted).length) / values.length;
}
