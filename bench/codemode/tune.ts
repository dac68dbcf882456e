import { startSelvedge } from "@selvedge/testing";
import { type Features, WEIGHTS } from "../../packages/openapi-index/src/search/features.ts";
import { readQuery, wordsOf } from "../../packages/openapi-index/src/search/query.ts";
import { candidates } from "../../packages/openapi-index/src/search/rank.ts";
import { addTo, dot } from "../../packages/openapi-index/src/search/vectors.ts";
import { readTasks } from "./tasks.ts";

// Prints the ranking's WEIGHTS, fitted to the tuning tasks: ./run exec node bench/codemode/tune.ts

const STEPS = 150;
const RATE = 0.8;
const MOMENTUM = 0.9;
const WEIGHT_DECAY = 0.002;

const NAMES = Object.keys(WEIGHTS) as (keyof Features)[];
type Choice = { isRight: boolean; features: Float32Array }[];

/** Maximises the softmax probability of each choice's right answers. */
function fitWeights(choices: Choice[]): Float32Array {
  const weights = new Float32Array(NAMES.length);
  const velocity = new Float32Array(NAMES.length);
  for (let step = 0; step < STEPS; step++) {
    addTo(velocity, velocity, MOMENTUM - 1);
    addTo(velocity, weights, -WEIGHT_DECAY);
    for (const choice of choices) {
      const odds = choice.map(({ features }) => Math.exp(dot(features, weights)));
      const all = odds.reduce((sum, each) => sum + each);
      const right = odds.reduce((sum, each, at) => (choice[at]?.isRight ? sum + each : sum), 0);
      for (const [at, { isRight, features }] of choice.entries()) {
        const pull = (odds[at] ?? 0) * ((isRight ? 1 / right : 0) - 1 / all);
        addTo(velocity, features, pull / choices.length);
      }
    }
    addTo(weights, velocity, RATE);
  }
  return weights;
}

const selvedge = await startSelvedge({ processes: [] });
const { body } = await selvedge.api("GET", "/openapi.json");
await selvedge.stop();

// One set of weights serves with a lexicon and without.
const choices = (await readTasks("tuning-tasks.tsv", body)).flatMap(
  ({ text, byWords, byMeaning }) =>
    [byWords, byMeaning].map((corpus) =>
      candidates(readQuery(wordsOf(text), [corpus.index]), corpus).map(({ hit, features }) => ({
        isRight: hit,
        features: Float32Array.from(NAMES, (name) => features[name]),
      })),
    ),
);
const weights = fitWeights(choices.filter((choice) => choice.some(({ isRight }) => isRight)));
console.log(Object.fromEntries(NAMES.map((name, at) => [name, Number(weights[at]?.toFixed(1))])));
