import assert from "node:assert/strict";
import { AttackScorer } from "@selvedge/attack-score";
import { seededRandom } from "@selvedge/testing";
import { headValues } from "../../packages/attack-score/src/values.ts";
import { loadLab } from "../../packages/attack-score/tests/lab.ts";
import { examples, loadModule } from "../../packages/attack-score/tests/load.ts";
import { cpuMsOf, interleave } from "../measure.ts";
import { figure, section, target } from "../report.ts";

/** Input sizes, in bytes. */
const SIZES = [44, 91, 1000, 9482];
const ROUNDS = 5;
/** Several inputs of each size, so that no result hangs on one text. */
const INPUTS = 8;
/** Enough that copying and normalising the input, once a turn, is lost in the repeats. */
const BYTES_PER_TURN = 300_000;

const random = seededRandom(1);
const LINES = examples("harmless").filter((line) => /^[ -~]+$/.test(line));

function textOf(bytes: number): string {
  let text = "";
  while (text.length < bytes) text += `${LINES[Math.floor(random() * LINES.length)]} `;
  return text.slice(0, bytes);
}

export async function speed(): Promise<void> {
  const scorer = new AttackScorer(loadModule());
  const { wasm, write } = loadLab();

  for (const size of SIZES) {
    const inputs = Array.from({ length: INPUTS }, () => textOf(size));
    for (const input of inputs) assert(wasm.twins_agree(write(input)));
    const repeats = Math.ceil(BYTES_PER_TURN / size);
    const microseconds = (work: (input: string) => void) => async () =>
      ((await cpuMsOf(() => inputs.forEach(work))) * 1000) / (repeats * INPUTS);

    const times = await interleave(ROUNDS, {
      features: microseconds((input) => wasm.repeat_features(write(input), repeats)),
      baseline: microseconds((input) => wasm.repeat_baseline(write(input), repeats)),
      whole: microseconds((input) => {
        for (let done = 0; done < repeats; done++) scorer.score([input]);
      }),
    });
    section(`${size} bytes`);
    figure("features: spelling, signature, tokens and readers", times.features, "µs");
    figure("baseline: text and signature, in hash maps", times.baseline, "µs");
    figure("whole score, uncached, from JavaScript", times.whole, "µs");
    target("features faster than the baseline", times.baseline / times.features, { atLeast: 6 });
    if (size === 1000)
      target("whole score ÷ the baseline", times.whole / times.baseline, { atMost: 0.5 });
  }
  await remembering(scorer);
}

/** What the LRU saves when values repeat, and costs when none does. */
async function remembering(scorer: AttackScorer): Promise<void> {
  const count = 5000;
  const visitOf = (visitor: number) => {
    const url = new URL(`https://example.com/products/${visitor}/reviews`);
    const headers = {
      "user-agent": `Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${visitor}.0 Safari/537.36`,
      referer: `https://example.com/search?q=walnut+table&page=${visitor}`,
      cookie: `session=${visitor}b7e1c9a04d5f4e2c8a3b6d9f0e1a2c4b`,
    };
    return { url, request: new Request(url, { headers }) };
  };
  const same = Array.from({ length: count }, () => visitOf(0));
  const different = Array.from({ length: count }, (_, index) => visitOf(index));
  const each = (visits: typeof same, work: (visit: (typeof same)[number]) => void) => async () =>
    ((await cpuMsOf(() => visits.forEach(work))) * 1000) / count;

  const times = await interleave(ROUNDS, {
    hits: each(same, ({ request, url }) => scorer.scoreRequest(request, url)),
    misses: each(different, ({ request, url }) => scorer.scoreRequest(request, url)),
    without: each(different, ({ request, url }) =>
      scorer.score(headValues(request.headers, url).map((value) => value.text)),
    ),
  });
  section("A GET with a path, user agent, referrer and cookie");
  figure("path and headers remembered", times.hits, "µs");
  figure("nothing remembered", times.misses, "µs");
  figure("with no LRU", times.without, "µs");
}
