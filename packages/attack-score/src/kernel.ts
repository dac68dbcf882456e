import { type Scores, scoresOf } from "./scores.ts";

/** The C ABI of `wasm/attack-score/src/abi.rs`. */
interface Exports {
  memory: WebAssembly.Memory;
  reserve_input(bytes: number): number;
  score_values(bytes: number): number;
  explain_value(bytes: number): number;
}

/** Where the evidence lies, in UTF-16 code units as `String.prototype.slice` counts them. */
export interface Span {
  start: number;
  end: number;
  text: string;
}

const SEPARATOR = "\0";
/** The model drops both NUL and DEL, so one can stand in for the other and offsets hold. */
const SEPARATOR_STAND_IN = "\x7f";
const UTF8_BYTES_PER_CODE_UNIT = 3;
const SCORES_PER_VALUE = 3;

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { fatal: false, ignoreBOM: true });

/** Moves strings into the Wasm module and scores out of it. */
export class Kernel {
  readonly #wasm: Exports;
  #input = new Uint8Array(0);

  constructor(module: WebAssembly.Module) {
    this.#wasm = new WebAssembly.Instance(module).exports as unknown as Exports;
  }

  /** Scores any number of values with one copy and one call. */
  score(values: readonly string[]): Scores[] {
    if (values.length === 0) return [];
    const address = this.#wasm.score_values(this.#write(values));
    const bytes = new Uint8Array(this.#wasm.memory.buffer, address);
    return values.map((_, index) => {
      const at = index * SCORES_PER_VALUE;
      return scoresOf(bytes[at], bytes[at + 1], bytes[at + 2]);
    });
  }

  /** The part of `value` that gave its lowest score. */
  locate(value: string): Span {
    const address = this.#wasm.explain_value(this.#write([value]));
    const [from, to] = new Uint32Array(this.#wasm.memory.buffer, address, 2);
    const bytes = encoder.encode(value);
    const start = decoder.decode(bytes.subarray(0, from)).length;
    const end = decoder.decode(bytes.subarray(0, to)).length;
    return { start, end, text: value.slice(start, end) };
  }

  #write(values: readonly string[]): number {
    const text = values
      .map((value) => value.replaceAll(SEPARATOR, SEPARATOR_STAND_IN))
      .join(SEPARATOR);
    const needed = text.length * UTF8_BYTES_PER_CODE_UNIT;
    // Growing Wasm memory empties the old view, so this also renews it.
    if (this.#input.length < needed) {
      const address = this.#wasm.reserve_input(needed);
      this.#input = new Uint8Array(this.#wasm.memory.buffer, address, needed);
    }
    return encoder.encodeInto(text, this.#input).written;
  }
}
