import { loadModule } from "./load.ts";

/** The exports of `wasm/attack-score/src/lab.rs`, and those it shares with the product. */
interface LabExports {
  memory: WebAssembly.Memory;
  reserve_input(bytes: number): number;
  score_values(bytes: number): number;
  repeat_features(bytes: number, rounds: number): void;
  repeat_baseline(bytes: number, rounds: number): void;
  twins_agree(bytes: number): 0 | 1;
}

/** The module with its plain twins. `write` sets the input and gives its length in bytes. */
export function loadLab() {
  const instance = new WebAssembly.Instance(loadModule("attack-score.lab.wasm"));
  const wasm = instance.exports as unknown as LabExports;
  function write(text: string): number {
    const bytes = new TextEncoder().encode(text);
    const address = wasm.reserve_input(bytes.length);
    new Uint8Array(wasm.memory.buffer).set(bytes, address);
    return bytes.length;
  }
  return { wasm, write };
}
