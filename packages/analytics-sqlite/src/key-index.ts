import type { Key } from "./segment.ts";

/** Joins the parts of a key. Stored text never holds it. */
export const KEY_SEPARATOR = "\0";

/** One part of a joined key, without splitting the rest: sorting asks for many. */
export function partOf(key: Key, position: number): string {
  const text = String(key);
  let start = 0;
  for (let skipped = 0; skipped < position; skipped++)
    start = text.indexOf(KEY_SEPARATOR, start) + 1;
  const end = text.indexOf(KEY_SEPARATOR, start);
  return text.slice(start, end < 0 ? undefined : end);
}

/**
 * Numbers distinct keys in order of arrival. Hashing them is most of the cost of a query by path,
 * so it waits for a second source: within one segment or shard, keys are distinct already.
 */
export class KeyIndex {
  readonly keys: Key[] = [];
  characters = 0;
  readonly #numbers = new Map<Key, number>();

  /** Gives the function that numbers the keys of one more source, each at most once. */
  nextSource(): (key: Key) => number {
    if (this.keys.length === 0) return (key) => this.#add(key);
    for (let number = this.#numbers.size; number < this.keys.length; number++) {
      this.#numbers.set(this.keys[number] ?? "", number);
    }
    return (key) => this.#numbers.get(key) ?? this.#add(key);
  }

  #add(key: Key): number {
    if (typeof key === "string") this.characters += key.length;
    return this.keys.push(key) - 1;
  }
}
