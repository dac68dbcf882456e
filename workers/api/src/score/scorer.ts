import { AttackScorer } from "@selvedge/attack-score";
import module from "@selvedge/wasm/attack-score.wasm";

let instance: AttackScorer | undefined;

/** Made on first use: most isolates of the API never score anything. */
export function scorer(): AttackScorer {
  instance ??= new AttackScorer(module);
  return instance;
}
