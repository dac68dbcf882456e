import { countHashes, HASH_BYTES, squaredLimit } from "./hash.ts";

/** Hashes per call into WebAssembly. Bounds the transfer buffer. */
const HASHES_PER_CALL = 1024;
const NONE = 0xffff_ffff;

/** An index takes memory in steps of this many hashes. */
export const SEGMENT_HASHES = 32_768;
/** The hashes in a full shard: 43 MB, so that two can share an isolate of 128 MB. */
export const SHARD_HASHES = 7 * SEGMENT_HASHES;
/** Each hash whole, its bit planes, its place in a cell and a look-up table, and room to sort. */
const BYTES_PER_HASH = HASH_BYTES + HASH_BYTES / 8 + 26;

interface Exports {
  memory: WebAssembly.Memory;
  transfer(count: number): number;
  index_new(capacity: number): number;
  index_free(index: number): void;
  index_append(index: number, variants: number): void;
  index_remove(index: number, position: number): void;
  index_find(index: number): void;
  index_nearest(index: number, limit: number, variants: number): void;
}

export interface Nearest {
  /** How many hashes were appended before this one, removed ones included. */
  position: number;
  squaredDistance: number;
}

/** About how much memory an index of `length` hashes takes. */
export function indexBytes(length: number): number {
  return Math.ceil(length / SEGMENT_HASHES) * SEGMENT_HASHES * BYTES_PER_HASH;
}

/**
 * One instance of `hash-match.wasm`. Its indexes share one memory, so what a disposed index frees
 * is reused at once, with no wait for a garbage collection.
 */
export class Kernel {
  readonly #wasm: Exports;

  constructor(module: WebAssembly.Module) {
    this.#wasm = new WebAssembly.Instance(module).exports as unknown as Exports;
  }

  get memoryBytes(): number {
    return this.#wasm.memory.buffer.byteLength;
  }

  /** An index can outgrow `expectedLength`, but fills faster when it does not. */
  createIndex(expectedLength = 0): HashIndex {
    return new HashIndex(this.#wasm, expectedLength);
  }
}

/** Hashes in memory, in the order they were appended. Searches always equal brute force. */
export class HashIndex {
  readonly #wasm: Exports;
  #pointer: number | undefined;
  #length = 0;

  constructor(wasm: Exports, expectedLength: number) {
    this.#wasm = wasm;
    this.#pointer = wasm.index_new(expectedLength);
  }

  /** The positions given out so far, removed ones included. */
  get length(): number {
    return this.#length;
  }

  /** `find` passes over hashes that are `variants`, and so does `nearest` unless told not to. */
  append(hashes: Uint8Array, { variants = false } = {}): void {
    this.#exchange(hashes, 0, (index) => this.#wasm.index_append(index, Number(variants)));
    this.#length += countHashes(hashes);
  }

  remove(position: number): void {
    this.#wasm.index_remove(this.#index, position);
  }

  /** For each hash, the position of an equal one. */
  find(hashes: Uint8Array): (number | null)[] {
    const positions = this.#exchange(hashes, 1, (index) => this.#wasm.index_find(index));
    return Array.from(positions, (position) => (position === NONE ? null : position));
  }

  /** For each query, the nearest hash no farther than `threshold`; the earliest, in a tie. */
  nearest(queries: Uint8Array, threshold: number, { variants = false } = {}): (Nearest | null)[] {
    const limit = squaredLimit(threshold);
    const pairs = this.#exchange(queries, 2, (index) =>
      this.#wasm.index_nearest(index, limit, Number(variants)),
    );
    return Array.from({ length: countHashes(queries) }, (_, query) => {
      const position = pairs[2 * query] ?? NONE;
      return position === NONE ? null : { position, squaredDistance: pairs[2 * query + 1] ?? 0 };
    });
  }

  dispose(): void {
    this.#wasm.index_free(this.#index);
    this.#pointer = undefined;
  }

  get #index(): number {
    if (this.#pointer === undefined) throw new Error("The index was disposed");
    return this.#pointer;
  }

  /** Runs `call` on each slice of `hashes`, and gathers the `width` words it answers for each. */
  #exchange(hashes: Uint8Array, width: number, call: (index: number) => void): Uint32Array {
    const total = countHashes(hashes);
    if (!Number.isInteger(total)) {
      throw new RangeError(`${hashes.length} bytes are not a whole number of hashes`);
    }
    const { memory, transfer } = this.#wasm;
    const answers = new Uint32Array(total * width);
    for (let first = 0; first < total; first += HASHES_PER_CALL) {
      const count = Math.min(HASHES_PER_CALL, total - first);
      // Addresses past 2 GiB arrive as negative numbers.
      const address = transfer(count) >>> 0;
      const slice = hashes.subarray(first * HASH_BYTES, (first + count) * HASH_BYTES);
      new Uint8Array(memory.buffer).set(slice, address);
      call(this.#index);
      answers.set(new Uint32Array(memory.buffer, address, count * width), first * width);
    }
    return answers;
  }
}
