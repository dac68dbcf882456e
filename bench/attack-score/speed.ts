import assert from "node:assert/strict";
import { AttackScorer } from "@selvedge/attack-score";
import { seededRandom } from "@selvedge/testing";
import { loadLab } from "../../packages/attack-score/tests/lab.ts";
import { examples, loadModule } from "../../packages/attack-score/tests/load.ts";
import { cpuMsOf, interleave } from "../measure.ts";
import { figure, section, target } from "../report.ts";

/** Input sizes in bytes, each with the speed-up asked of the feature step. */
const SIZES = new Map([
  [44, 6],
  [91, 7],
  [1000, 13],
  [9482, 13],
]);
const ROUNDS = 9;
/** Several inputs of each size, so that no result hangs on one text. */
const INPUTS = 8;
const BYTES_PER_TURN = 40_000;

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

  for (const [size, speedUp] of SIZES) {
    const inputs = Array.from({ length: INPUTS }, () => textOf(size));
    for (const input of inputs) assert(wasm.twins_agree(write(input)));
    const repeats = Math.ceil(BYTES_PER_TURN / size);
    const microseconds = (work: (input: string) => void) => async () =>
      ((await cpuMsOf(() => inputs.forEach(work))) * 1000) / (repeats * INPUTS);

    const times = await interleave(ROUNDS, {
      features: microseconds((input) => wasm.repeat_features(write(input), repeats)),
      baseline: microseconds((input) => wasm.repeat_baseline(write(input), repeats, 1)),
      withoutTokens: microseconds((input) => wasm.repeat_baseline(write(input), repeats, 0)),
      whole: microseconds((input) => {
        for (let done = 0; done < repeats; done++) scorer.score([input]);
      }),
    });
    section(`${size} bytes`);
    figure("features: text, signature and tokens", times.features, "µs");
    figure("baseline, the same three", times.baseline, "µs");
    figure("baseline, text and signature only", times.withoutTokens, "µs");
    figure("whole score, uncached, from JavaScript", times.whole, "µs");
    target("features faster than the baseline", times.baseline / times.features, {
      atLeast: speedUp,
    });
    figure("…and than the baseline without tokens", times.withoutTokens / times.features, "×");
    if (size === 1000) {
      const share = times.whole / times.withoutTokens;
      target("whole score ÷ the baseline without tokens", share, { atMost: 0.5 });
    }
  }
  await remembering(scorer);
}

/** What the LRU saves when values repeat, and costs when none does. */
async function remembering(scorer: AttackScorer): Promise<void> {
  const count = 5000;
  const valuesOf = (visitor: number) => ({
    path: `/products/${visitor}/reviews`,
    agent: `Mozilla/5.0 (X11; Linux x86_64) AppleWebKit/537.36 (KHTML, like Gecko) Chrome/${visitor}.0 Safari/537.36`,
    referer: `https://example.com/search?q=walnut+table&page=${visitor}`,
    session: `${visitor}b7e1c9a04d5f4e2c8a3b6d9f0e1a2c4b`,
  });
  const visits = (first: number, step: number) =>
    Array.from({ length: count }, (_, index) => {
      const { path, agent, referer, session } = valuesOf(first + index * step);
      const url = new URL(path, "https://example.com");
      const headers = { "user-agent": agent, referer, cookie: `session=${session}` };
      return {
        url,
        request: new Request(url, { headers }),
        values: [path, agent, referer, session],
      };
    });
  const [same, different] = [visits(100_000, 0), visits(100_000, 1)];
  const each = (list: typeof same, work: (visit: (typeof same)[number]) => void) => async () =>
    ((await cpuMsOf(() => list.forEach(work))) * 1000) / count;

  const times = await interleave(ROUNDS, {
    repeated: each(same, ({ request, url }) => scorer.scoreRequest(request, url)),
    fresh: each(different, ({ request, url }) => scorer.scoreRequest(request, url)),
    bare: each(different, ({ values }) => scorer.score(values)),
  });
  section("A GET with a path, user agent, referrer and cookie");
  figure("path and headers remembered", times.repeated, "µs");
  figure("nothing remembered", times.fresh, "µs");
  figure("the same values with no LRU and no extraction", times.bare, "µs");
}
