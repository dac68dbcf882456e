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

/** Moves strings into the Wasm module and scores out of it. Instantiates it on first use. */
export class Kernel {
  readonly #module: WebAssembly.Module;
  #wasm: Exports | undefined;
  #input = new Uint8Array(0);

  constructor(module: WebAssembly.Module) {
    this.#module = module;
  }

  /** Scores any number of values with one copy and one call. */
  score(values: readonly string[]): Scores[] {
    if (values.length === 0) return [];
    const bytes = this.#call("score_values", values);
    return values.map((_, index) => {
      const at = index * SCORES_PER_VALUE;
      return scoresOf(bytes[at], bytes[at + 1], bytes[at + 2]);
    });
  }

  /** The part of `value` that gave its lowest score. */
  locate(value: string): Span {
    const { buffer, byteOffset } = this.#call("explain_value", [value]);
    const [from, to] = new Uint32Array(buffer, byteOffset, 2);
    const bytes = encoder.encode(value);
    const start = decoder.decode(bytes.subarray(0, from)).length;
    const end = decoder.decode(bytes.subarray(0, to)).length;
    return { start, end, text: value.slice(start, end) };
  }

  /** Gives the memory from the result on. */
  #call(name: "score_values" | "explain_value", values: readonly string[]): Uint8Array {
    this.#wasm ??= new WebAssembly.Instance(this.#module).exports as unknown as Exports;
    try {
      const address = this.#wasm[name](this.#write(this.#wasm, values));
      return new Uint8Array(this.#wasm.memory.buffer, address);
    } catch (error) {
      // A trap leaves the instance in an unknown state, so the next call makes another.
      this.#wasm = undefined;
      this.#input = new Uint8Array(0);
      throw error;
    }
  }

  #write(wasm: Exports, values: readonly string[]): number {
    const text = values
      .map((value) => value.replaceAll(SEPARATOR, SEPARATOR_STAND_IN))
      .join(SEPARATOR);
    const needed = text.length * UTF8_BYTES_PER_CODE_UNIT;
    // Growing Wasm memory empties the old view, so this also renews it.
    if (this.#input.length === 0 || this.#input.length < needed) {
      const address = wasm.reserve_input(needed);
      this.#input = new Uint8Array(wasm.memory.buffer, address, needed);
    }
    return encoder.encodeInto(text, this.#input).written;
  }
}
