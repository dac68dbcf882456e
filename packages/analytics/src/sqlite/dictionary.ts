import { endOf, type PackedValues } from "./packed-values.ts";
import { scratch } from "./scratch.ts";

function withRoom(array: Int32Array, length: number): Int32Array {
  if (length <= array.length) return array;
  const grown = new Int32Array(Math.max(length, 2 * array.length));
  grown.set(array);
  return grown;
}

/** Numbers distinct runs of words, from 0 in order of arrival: a hash table with open addressing. */
export class Dictionary {
  /** With no instance left, V8 forgets the class's shape and throws away the code compiled for it. */
  static readonly keptAlive = new Dictionary();

  count = 0;
  /** Visitors choose paths, and must not be able to choose ones that collide. */
  readonly #seed = (Math.random() * 2 ** 30) | 0;
  #words: Int32Array = new Int32Array(16);
  /** Run `code` lies from `starts[code]` up to `starts[code + 1]`. */
  #starts: Int32Array = new Int32Array(16);
  /** Pairs of a hash and its run's code plus one. At most half are in use. */
  #slots = new Int32Array(16);
  #adopted: PackedValues | undefined;

  /** Every run, end to end. */
  get values(): PackedValues {
    return (
      this.#adopted ?? { count: this.count, words: this.#words.slice(0, this.#starts[this.count]) }
    );
  }

  /** The memory that the runs need. Spare room can double it. */
  get bytes(): number {
    return 4 * (this.#adopted?.words.length ?? this.#starts[this.count] ?? 0) + 20 * this.count;
  }

  /** Starts an empty dictionary with distinct values. They are hashed only if more follow. */
  adopt(values: PackedValues): void {
    this.#adopted = values;
    this.count = values.count;
  }

  /** The code of each value. Those that are not `wanted` are left out, and their codes mean nothing. */
  codesOf({ count, words }: PackedValues, wanted?: Uint8Array): Int32Array {
    this.#hashAdopted();
    const codes = scratch(Int32Array, count);
    for (let index = 0, start = 0; index < count; index++) {
      const end = endOf(words, start);
      if (!wanted || wanted[index]) codes[index] = this.codeOf(words, start, end);
      start = end;
    }
    return codes;
  }

  /** The code of one run. Not for a dictionary that has adopted values. */
  codeOf(words: Int32Array, start: number, end: number): number {
    let hash = this.#seed;
    for (let i = start; i < end; i++) {
      hash = Math.imul(hash ^ (words[i] ?? 0), 0x9e3779b1);
      hash ^= hash >>> 15;
    }
    const slots = this.#slots;
    const wrap = slots.length - 2;
    for (let slot = hash & wrap; ; slot = (slot + 2) & wrap) {
      const code = (slots[slot + 1] ?? 0) - 1;
      if (code < 0) {
        slots[slot] = hash;
        slots[slot + 1] = this.count + 1;
        return this.#add(words, start, end);
      }
      if (slots[slot] === hash && this.#holds(code, words, start, end)) return code;
    }
  }

  #hashAdopted(): void {
    const adopted = this.#adopted;
    if (!adopted) return;
    this.#adopted = undefined;
    this.count = 0;
    this.#words = new Int32Array(2 * adopted.words.length);
    this.#fitSlots(2 * adopted.count);
    this.codesOf(adopted);
  }

  #holds(code: number, words: Int32Array, start: number, end: number): boolean {
    const own = this.#words;
    const shift = (this.#starts[code] ?? 0) - start;
    if (this.#starts[code + 1] !== end + shift) return false;
    for (let i = start; i < end; i++) if (own[i + shift] !== words[i]) return false;
    return true;
  }

  #add(words: Int32Array, start: number, end: number): number {
    const code = this.count++;
    const shift = (this.#starts[code] ?? 0) - start;
    const own = withRoom(this.#words, end + shift);
    for (let i = start; i < end; i++) own[i + shift] = words[i] ?? 0;
    this.#words = own;
    this.#starts = withRoom(this.#starts, code + 2);
    this.#starts[code + 1] = end + shift;
    this.#fitSlots(this.count);
    return code;
  }

  #fitSlots(count: number): void {
    const old = this.#slots;
    if (4 * count <= old.length) return;
    const slots = new Int32Array(2 ** Math.ceil(Math.log2(4 * count)));
    const wrap = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] ?? 0) & wrap;
      while (slots[slot + 1] !== 0) slot = (slot + 2) & wrap;
      slots[slot] = old[from] ?? 0;
      slots[slot + 1] = old[from + 1] ?? 0;
    }
    this.#slots = slots;
  }
}
